#include "take/take_reader.hpp"

#include <fmt/core.h>

#include "take/block.hpp"

namespace retap::inline take {
namespace {

class TakeReader final : public RecordSource {
 public:
  explicit TakeReader(const std::string& path) : file_(path) { verify(); }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }
  [[nodiscard]] Micros end_time() const override { return end_time_; }

  std::span<const Record> read() override {
    while (true) {
      const std::span<const Record> records = at_offset(chunk_offset_, [this] {
        return columns_ ? columns_->read(batch_) : std::span<Record>();
      });
      if (!records.empty()) time_ = records.back().time;
      if (!records.empty() || !next_chunk()) return records;
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw DamagedTake({file_.path()}, fmt::format("{}; {}", fault, recover_advice(file_.path())));
  }

  [[noreturn]] void corrupt(std::uint64_t offset, std::string_view cause) const {
    refuse(fmt::format("the take is corrupt at offset {}: {}", offset, cause));
  }

  [[noreturn]] void unfinished() const {
    refuse(
        fmt::format("the take is unfinished: it stops at offset {} with no end record, so it "
                    "was cut short or its recording was interrupted",
                    file_.size()));
  }

  template <typename Work>
  std::invoke_result_t<Work> at_offset(std::uint64_t offset, const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      corrupt(offset, error.cause());
    }
  }

  FramedBlock checked_block(std::uint64_t offset) {
    using Fault = FramedBlock::Fault;
    FramedBlock block = read_framed_block(file_, offset);
    if (block.fault == Fault::cut) unfinished();
    if (block.fault == Fault::too_long) corrupt(offset, "a chunk is over the limit of 16 MiB");
    if (block.fault != Fault::none)
      corrupt(offset, "the block that starts there fails its checksum");
    return block;
  }

  void verify() {
    if (file_.size() < kPreambleBytes) unfinished();
    if (!check_preamble(file_)) corrupt(0, "its magic and version fail their checksum");
    end_offset_ = kPreambleBytes;
    for (std::uint32_t number = 0;; ++number) {
      const FramedBlock block = checked_block(end_offset_);
      const bool is_end = number > 0 && block.kind == BlockKind::end;
      if (block.number != number) corrupt(end_offset_, "a block is missing or out of order");
      if (is_end) return read_end(block);
      if (block.kind != (number == 0 ? BlockKind::header : BlockKind::chunk)) {
        corrupt(end_offset_, "a block is of the wrong kind");
      }
      if (number == 0) {
        at_offset(end_offset_, [&] { unpacker_.unpack(block.packed); });
        next_offset_ = block.next_offset;
      }
      end_offset_ = block.next_offset;
    }
  }

  void read_end(const FramedBlock& block) {
    if (block.next_offset != file_.size())
      corrupt(block.next_offset, "bytes follow its end record");
    Block end = at_offset(end_offset_, [&] { return unpacker_.unpack(block.packed); });
    if (!end.header) corrupt(end_offset_, "its end record has no header");
    header_ = std::move(*end.header);
    end_time_ = end.end;
  }

  bool next_chunk() {
    if (next_offset_ >= end_offset_) return false;
    chunk_offset_ = next_offset_;
    const FramedBlock block = checked_block(chunk_offset_);
    next_offset_ = block.next_offset;
    columns_.reset();
    chunk_ = at_offset(chunk_offset_, [&] { return unpacker_.unpack(block.packed); });
    if (chunk_.start < time_) corrupt(chunk_offset_, "time steps back");
    columns_.emplace(header_, chunk_.columns, chunk_.start, std::min(chunk_.end, end_time_));
    return true;
  }

  InputFile file_;
  BlockUnpacker unpacker_;
  TakeHeader header_;
  Micros end_time_{};
  Micros time_{};
  std::uint64_t chunk_offset_ = 0;
  std::uint64_t next_offset_ = 0;
  std::uint64_t end_offset_ = 0;
  Block chunk_;
  std::optional<ColumnReader> columns_;
  std::vector<Record> batch_ = std::vector<Record>(kRecordsPerBatch);
};

}  // namespace

std::unique_ptr<RecordSource> open_take(const std::string& path) {
  return std::make_unique<TakeReader>(path);
}

std::string recover_advice(const std::string& path) {
  return fmt::format("`retap recover {} -o NEW.take` saves what is whole", path);
}

}  // namespace retap::inline take
