// Two passes over the blocks that are whole: the first finds the last header, and the second copies
// the chunks. Where a block's number is skipped, the output gets a `gap`, and then the records that
// lead to the state which the next chunk says it starts in.

#include "take/salvage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/file_kind.hpp"
#include "retap/error.hpp"
#include "take/block.hpp"

namespace retap::inline take {
namespace {

using BlockVisitor = std::function<void(const FramedBlock&, Block&)>;

/// Up to the first end record, since what follows that is no part of this take.
void visit_whole_blocks(InputFile& file, const BlockVisitor& visit) {
  BlockUnpacker unpacker;
  std::uint64_t wasted = 0;
  for (auto offset = find_frame(file, 0); offset; offset = find_frame(file, *offset)) {
    const FramedBlock framed = read_framed_block(file, *offset);
    if (framed.fault != FramedBlock::Fault::none) {
      // Bytes may be missing, so look inside it too, unless frames overlap without end.
      wasted += framed.packed.size();
      offset = wasted > 2 * file.size() ? std::max(framed.next_offset, *offset + 1) : *offset + 1;
      continue;
    }
    offset = framed.next_offset;
    Block block;
    try {
      block = unpacker.unpack(framed.packed);
    } catch (const Error&) {
      continue;
    }
    visit(framed, block);
    if (framed.kind == BlockKind::end) return;
  }
}

/// Joins the chunks that are left into one take.
class Splicer {
 public:
  Splicer(TakeHeader header, RecordSink& sink) : header_(std::move(header)), sink_(&sink) {}

  void add(const FramedBlock& framed, const Block& block) {
    if (framed.number < next_number_) return;
    if (framed.kind == BlockKind::end) {
      if (framed.number > next_number_) mark_loss(std::max(block.end, time_));
      salvage_.had_end = true;
      salvage_.duration = std::max(block.end, time_);
    } else if (framed.kind == BlockKind::chunk && block.start >= time_ && decodes(block)) {
      if (framed.number > next_number_) resume_at(block);
      copy(block);
      next_number_ = framed.number + std::uint64_t{1};
    }
  }

  Salvage finish() {
    sink_->finish(header_, salvage_.duration);
    return salvage_;
  }

 private:
  bool decodes(const Block& chunk) {
    try {
      ColumnReader columns(header_, chunk.columns, chunk.start, chunk.end);
      while (!columns.read(batch_).empty()) continue;
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  void mark_loss(Micros until) {
    salvage_.lost.push_back({time_, until});
    std::vector<Record> gaps;
    const RawState held = tracker_.state(header_);
    for (std::uint32_t device = 0; device < header_.devices.size(); ++device) {
      if (held.plugged.empty() || held.plugged.contains(device)) {
        gaps.push_back({.time = time_, .kind = RecordKind::gap, .index = device});
      }
    }
    write(gaps);
  }

  void resume_at(const Block& chunk) {
    mark_loss(chunk.start);
    std::vector<Record> records;
    tracker_.move_to(header_, chunk.held, chunk.start, records);
    sink_->write(header_, records);
    time_ = chunk.start;
  }

  void copy(const Block& chunk) {
    ColumnReader columns(header_, chunk.columns, chunk.start, chunk.end);
    for (auto records = columns.read(batch_); !records.empty(); records = columns.read(batch_)) {
      time_ = records.back().time;
      if (!salvage_.lost.empty()) {
        const auto hashes = std::ranges::remove(records, RecordKind::frame_values, &Record::kind);
        salvage_.dropped_hashes += hashes.size();
        records = records.first(records.size() - hashes.size());
      }
      write(records);
    }
    salvage_.duration = chunk.end;
  }

  void write(std::span<const Record> records) {
    for (const Record& record : records) tracker_.apply(header_, record);
    sink_->write(header_, records);
  }

  TakeHeader header_;
  RecordSink* sink_;
  RawStateTracker tracker_;
  std::uint64_t next_number_ = 1;
  Micros time_{};
  Salvage salvage_;
  std::vector<Record> batch_ = std::vector<Record>(kRecordsPerBatch);
};

}  // namespace

Salvage salvage_take(const std::string& path, RecordSink& sink) {
  InputFile file(path);
  check_preamble(file);  // only a newer version stops us

  // Headers only grow, so the last one serves every chunk.
  std::optional<TakeHeader> header;
  visit_whole_blocks(file, [&](const FramedBlock&, Block& block) {
    if (block.header) header = std::move(block.header);
  });
  if (!header) {
    throw Error({path}, is_take(path) || file.size() == 0
                            ? fmt::format("there is nothing to recover: no block is whole up to "
                                          "offset {}, where the file ends",
                                          file.size())
                            : "there is nothing to recover: this is no take");
  }

  Splicer splicer(std::move(*header), sink);
  std::uint64_t end_offset = file.size();
  visit_whole_blocks(file, [&](const FramedBlock& framed, Block& block) {
    splicer.add(framed, block);
    if (framed.kind == BlockKind::end) end_offset = framed.next_offset;
  });
  Salvage salvage = splicer.finish();
  salvage.bytes_after_end = file.size() - end_offset;
  return salvage;
}

}  // namespace retap::inline take
