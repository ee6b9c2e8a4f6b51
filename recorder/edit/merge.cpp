#include "edit/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "model/header_join.hpp"
#include "model/record.hpp"
#include "retap/error.hpp"

namespace retap::inline recorder {
namespace {

/// Stamps from here on are dates. Earlier ones count from a boot or from a recording's start.
constexpr Micros kFirstDate = std::chrono::years{10};
constexpr Micros kSuspiciousDistance = std::chrono::hours{24};

struct MergedInput {
  std::string path;
  std::unique_ptr<RecordSource> source;
  std::span<const Record> records{};
  bool ended = false;
  Micros offset{};
  HeaderJoin join{};

  [[nodiscard]] Micros next_time() const {
    return ended ? kNever * 2 : records.front().time + offset;
  }
};

class MergedSource final : public RecordSource {
 public:
  MergedSource(const std::vector<std::string>& paths, const OpenOptions& options)
      : options_(options) {
    for (const std::string& path : paths) {
      MergedInput& input = inputs_.emplace_back(MergedInput{path, open_input(path, options)});
      refill(input);
      const TakeHeader& own = input.source->header();
      header_.source =
          header_.source.empty() || header_.source == own.source ? own.source : "merged";
      header_.clock_resolution = std::max(header_.clock_resolution, own.clock_resolution);
      if (own.play) warn(input, "dropped the game's settings, frame hashes and checkpoints");
    }
    align();
  }

  [[nodiscard]] const TakeHeader& header() const override { return header_; }

  [[nodiscard]] Micros end_time() const override {
    Micros end{};
    for (const MergedInput& input : inputs_)
      end = std::max(end, input.source->end_time() + input.offset);
    return end;
  }

  /// Stops where an input needs reading, which would end the life of its records' texts.
  std::span<const Record> read() override {
    batch_.clear();
    while (true) {
      for (MergedInput& input : inputs_) {
        if (input.ended || !input.records.empty()) continue;
        if (!batch_.empty()) return batch_;
        refill(input);
      }
      MergedInput& first = *std::ranges::min_element(inputs_, {}, &MergedInput::next_time);
      if (first.ended) return batch_;
      add(first, first.records.front());
      first.records = first.records.subspan(1);
    }
  }

 private:
  void warn(const MergedInput& input, std::string_view what) const {
    if (options_.warn) options_.warn(fmt::format("{}: {}", input.path, what));
  }

  void align() {
    std::array<Micros, 2> earliest{kNever, kNever};
    const auto earliest_like = [&](Micros stamp) -> Micros& {
      return earliest[stamp >= kFirstDate ? 1 : 0];
    };
    for (const MergedInput& input : inputs_) {
      if (const auto stamp = input.source->first_time()) {
        earliest_like(*stamp) = std::min(earliest_like(*stamp), *stamp);
      }
    }
    for (MergedInput& input : inputs_) {
      const std::optional<Micros> stamp = input.source->first_time();
      if (!stamp) continue;
      input.offset = *stamp - earliest_like(*stamp);
      if (*stamp < kFirstDate && earliest[1] != kNever) {
        warn(input, "its times are no dates, as another log's are, so both start at 0");
      } else if (input.offset > kSuspiciousDistance) {
        warn(input, fmt::format("it starts {} after the first log", format_time(input.offset)));
      }
    }
  }

  void refill(MergedInput& input) {
    input.records = input.source->read();
    input.ended = input.records.empty();
    input.join.update(input.source->header(), header_, [&](DeviceId id) {
      return lists_device(header_, id) ? lowest_free_id(header_, id.kind, {input.path}) : id;
    });
  }

  void add(const MergedInput& input, Record record) {
    if (holds_game_state(record)) return;
    record.time += input.offset;
    batch_.push_back(input.join.joined(record));
  }

  OpenOptions options_;
  std::vector<MergedInput> inputs_;
  TakeHeader header_;
  std::vector<Record> batch_;
};

}  // namespace

std::unique_ptr<RecordSource> open_merged(const std::vector<std::string>& paths,
                                          const OpenOptions& options) {
  // An evemu log finds the description beside it by itself.
  std::vector<std::string> logs = paths;
  std::erase_if(logs, [&](std::filesystem::path path) {
    return path.extension() == ".desc" &&
           std::ranges::count(paths, path.replace_extension(".events").string()) > 0;
  });
  if (logs.size() == 1) return open_input(logs.front(), options);
  return std::make_unique<MergedSource>(logs, options);
}

}  // namespace retap::inline recorder
