#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "retap/error.hpp"

namespace retap {

/// Streams a text file's lines, without their line ends or a byte-order mark. Throws `Error` if the
/// file cannot be read, or at once for a line over 1 MiB.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// Valid until the next call; empty at the end.
  std::optional<std::string_view> next();

  /// Of the line that `next` last gave.
  [[nodiscard]] Place place() const;
};

}  // namespace retap
