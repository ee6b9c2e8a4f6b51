#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "import/open_input.hpp"
#include "model/take_header.hpp"
#include "retap/error.hpp"
#include "summary/health.hpp"
#include "take/salvage.hpp"

namespace retap::inline recorder {

struct Bookmark {
  Micros time{};
  std::string note;
};

/// A take in numbers, counted as its source counts: a hat is an axis.
struct TakeSummary {
  TakeHeader header;
  Micros duration{};
  std::uint64_t presses = 0;
  std::uint64_t releases = 0;
  std::uint64_t axis_events = 0;
  std::uint64_t rel_events = 0;
  /// By kind.
  std::array<std::uint64_t, static_cast<std::size_t>(RecordKind::state) + 1> records{};
  std::vector<std::uint64_t> device_samples;
  std::vector<DeviceHealth> health;  ///< by device; only `summarise` measures it
  std::vector<Bookmark> bookmarks;   ///< the first thousand
  std::int64_t thumbnails = 0;
  std::vector<std::string> renderers;  ///< that drew them; the first few
  std::optional<Error> damage;         ///< if set, the rest is about the chunks that are whole

  [[nodiscard]] std::uint64_t count(RecordKind kind) const {
    return records[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] std::uint64_t samples() const {
    return count(RecordKind::value) + count(RecordKind::repeat);
  }
};

/// Counts the records that it is given, and passes them on to `next` if there is one.
class Summariser final : public RecordSink {
 public:
  explicit Summariser(RecordSink* next = nullptr) : next_(next) {}

  void write(const TakeHeader& header, std::span<const Record> records) override;
  void finish(const TakeHeader& header, Micros end_time) override;

  [[nodiscard]] const TakeSummary& summary() const { return summary_; }

 private:
  void count_sample(const Channel& channel, const Record& record);
  void count_thumbnail(std::string_view digest);

  RecordSink* next_;
  TakeSummary summary_;
};

/// Of a take that is cut or corrupt too. Throws `Error`.
TakeSummary summarise(const std::string& path, const OpenOptions& options);

/// `266 samples from 1 device in 3.484124s`.
std::string summary_line(const TakeSummary& summary);
/// `12 thumbnails of the game's picture`.
std::string thumbnail_words(const TakeSummary& summary);
std::string summary_table(const TakeSummary& summary);
std::string format_summary_json(const TakeSummary& summary);

/// What was lost, a line for each.
std::string format_salvage(const Salvage& salvage);
/// The summary of the take that was written, and what was lost.
std::string format_salvage_json(const TakeSummary& written, const Salvage& salvage);

Json json_of(const Device& device);
Json json_of(const PlayInfo& play);  ///< without the bindings

}  // namespace retap::inline recorder
