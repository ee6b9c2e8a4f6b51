#include "edit/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "model/validate.hpp"
#include "retap/error.hpp"

namespace retap {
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
  std::vector<std::uint16_t> devices{};  ///< their indexes in the merged header
  std::vector<std::uint32_t> channels{};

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
    const TakeHeader& own = input.source->header();
    while (input.devices.size() < own.devices.size()) {
      Device device = own.devices[input.devices.size()];
      device.id = free_id(input, device.id);
      input.devices.push_back(static_cast<std::uint16_t>(header_.devices.size()));
      header_.devices.push_back(std::move(device));
    }
    while (input.channels.size() < own.channels.size()) {
      Channel channel = own.channels[input.channels.size()];
      channel.device = input.devices[channel.device];
      input.channels.push_back(static_cast<std::uint32_t>(header_.channels.size()));
      header_.channels.push_back(std::move(channel));
    }
  }

  [[nodiscard]] DeviceId free_id(const MergedInput& input, DeviceId wanted) const {
    const auto is_free = [this](DeviceId id) {
      return std::ranges::count(header_.devices, id, &Device::id) == 0;
    };
    if (is_free(wanted)) return wanted;
    for (DeviceId id{wanted.kind, 1}; id.number <= kMaxDevicesOfAKind; ++id.number) {
      if (is_free(id)) return id;
    }
    throw Error(
        {input.path},
        fmt::format("with it there are more than {} devices of the kind {}, which is the limit",
                    kMaxDevicesOfAKind, device_name({wanted.kind})));
  }

  void add(const MergedInput& input, Record record) {
    if (record.kind == RecordKind::frame_values || record.kind == RecordKind::checkpoint) return;
    record.time += input.offset;
    if (names_channel(record.kind)) record.index = input.channels[record.index];
    if (names_device(record.kind)) record.index = input.devices[record.index];
    batch_.push_back(record);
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

}  // namespace retap
