#pragma once

#include <memory>
#include <span>
#include <string>

#include "model/record.hpp"
#include "take/block.hpp"

namespace retap::inline take {

/// A take that appears whole at `finish`, or not at all. Throws `Error`.
std::unique_ptr<RecordSink> create_take(const std::string& path, bool overwrite);

/// A take that grows on disk as it is recorded. `write` never waits for the disk, and closes a
/// chunk when 200 ms of the wall clock have passed, so call it often, with no records too. A
/// failure of the disk is thrown by a later call.
std::unique_ptr<RecordSink> create_live_take(const std::string& path, bool overwrite);

/// Turns records into the bytes of a take. Throws `Error` for what a take cannot hold.
class TakeEncoder {
 public:
  /// `path` is for messages.
  explicit TakeEncoder(std::string path) : path_(std::move(path)) {}

  void add(const TakeHeader& header, std::span<const Record> records);

  /// Ends the chunk, and says that nothing more happened until `time`.
  void close_chunk(const TakeHeader& header, Micros time);
  void finish(const TakeHeader& header, Micros end_time);

  /// The bytes that are ready, each given once.
  std::string take_bytes();

  /// Of the last record.
  [[nodiscard]] Micros time() const { return columns_.time(); }

 private:
  void begin(const TakeHeader& header);
  void check(const TakeHeader& header, const Record& record) const;
  [[nodiscard]] bool is_full_before(const Record& record) const;
  void emit(BlockKind kind, const Block& block);

  std::string path_;
  std::string bytes_;
  BlockPacker packer_;
  std::uint32_t blocks_ = 0;
  TakeHeader stored_header_;
  int header_copies_ = 0;  ///< how many blocks have `stored_header_`
  RawStateTracker tracker_;
  RawState held_at_start_;
  Micros start_{};
  ColumnWriter columns_{Micros{0}};
};

}  // namespace retap::inline take
