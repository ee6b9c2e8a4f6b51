#include "take/take_encoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/record.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

// Damage costs a whole chunk, so a chunk is as short as it can be and still pack well.
constexpr Micros kChunkSpan = std::chrono::seconds{1};
constexpr std::size_t kFewestRecords = 128;
constexpr std::size_t kMostRecords = 65'536;
constexpr std::size_t kMostTextBytes = std::size_t{1} << 18;

// A take outlives the loss of any one block, and of its first kilobytes.
constexpr int kHeaderCopies = 2;
constexpr std::uint32_t kHeaderPeriod = 64;

}  // namespace

void TakeEncoder::add(const TakeHeader& header, std::span<const Record> records) {
  begin(header);
  for (Record record : records) {
    // A device may stamp its first report before the recording began.
    record.late = std::max(std::min(record.late, record.time), Micros{0});
    check(header, record);
    if (is_full_before(record)) close_chunk(header, time());
    columns_.add(record);
    tracker_.apply(header, record);
  }
}

void TakeEncoder::close_chunk(const TakeHeader& header, Micros time) {
  begin(header);
  const Micros last = columns_.time();
  Block chunk{.start = std::exchange(start_, last),
              .end = std::max(time, last),
              .held = std::exchange(held_at_start_, tracker_.held(header)),
              .columns = std::exchange(columns_, ColumnWriter(last)).take()};
  if (header != stored_header_) {
    stored_header_ = header;
    header_copies_ = 0;
  }
  if (header_copies_ < kHeaderCopies || blocks_ % kHeaderPeriod == 0) {
    chunk.header = header;
    ++header_copies_;
  }
  emit(BlockKind::chunk, chunk);
}

void TakeEncoder::finish(const TakeHeader& header, Micros end_time) {
  begin(header);
  if (columns_.count() > 0) close_chunk(header, time());
  emit(BlockKind::end, {.header = header, .end = std::max(end_time, time())});
}

std::string TakeEncoder::take_bytes() { return std::exchange(bytes_, {}); }

void TakeEncoder::begin(const TakeHeader& header) {
  if (blocks_ > 0) return;
  bytes_ = take_preamble();
  emit(BlockKind::header, {.header = header});
  stored_header_ = header;
  header_copies_ = 1;
  held_at_start_ = tracker_.held(header);
}

void TakeEncoder::check(const TakeHeader& header, const Record& record) const {
  try {
    validate(header, record);
    if (record.time < time()) {
      throw Error(fmt::format("a record at {} follows one at {}", format_time(record.time),
                              format_time(time())));
    }
  } catch (const Error& error) {
    throw Error({path_}, "cannot write it: " + error.cause());
  }
}

bool TakeEncoder::is_full_before(const Record& record) const {
  const std::size_t count = columns_.count();
  return count >= kMostRecords ||
         (count >= kFewestRecords && record.time > time() && record.time - start_ > kChunkSpan) ||
         (count > 0 && columns_.text_bytes() + record.text.size() > kMostTextBytes);
}

void TakeEncoder::emit(BlockKind kind, const Block& block) {
  try {
    if (block.header) validate(*block.header);
    if (block.end >= kNever) throw Error("a time is out of range");
    bytes_ += frame_block(kind, blocks_, packer_.pack(block));
    ++blocks_;
  } catch (const Error& error) {
    throw Error({path_}, "cannot write it: " + error.cause());
  }
}

}  // namespace retap
