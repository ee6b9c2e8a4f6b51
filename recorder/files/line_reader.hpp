#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/input_file.hpp"
#include "retap/error.hpp"

namespace retap {

inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

/// Streams a text file's lines, without their line ends or a byte-order mark. Throws `Error` if the
/// file cannot be read, or at once for a line over 1 MiB.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// Valid until the next call; empty at the end.
  std::optional<std::string_view> next();

  /// Of the line that `next` last gave.
  [[nodiscard]] Place place() const;
  [[nodiscard]] std::int64_t line_number() const { return line_; }

  /// True only if that line has no terminal code and no no-break space. It costs far less than a
  /// search of each line.
  [[nodiscard]] bool is_surely_plain() const { return plain_; }

 private:
  /// Reads on, keeping `unread_`. False at the end of the file.
  bool refill();
  std::string_view take(std::size_t length);

  InputFile file_;
  std::uint64_t offset_ = 0;
  std::vector<char> buffer_;
  std::string_view unread_;
  char line_end_ = '\n';
  bool plain_ = true;  ///< of the whole buffer, which has no zero byte either
  std::int64_t line_ = 0;
};

}  // namespace retap
