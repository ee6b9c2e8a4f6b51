#include "viewer/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "games/kinds.hpp"
#include "suite/report/sharing.hpp"
#include "viewer/curves.hpp"

namespace retap::inline viewer {
namespace {

constexpr std::size_t kMostEntries = 1000;
constexpr std::size_t kMostTimesOfInterest = 24;
constexpr std::size_t kLongestText = 2000;
constexpr std::size_t kFullPage = 8 << 20;
constexpr std::string_view kDataMark = "{{report}}";

std::string_view tone_name(Tone tone) {
  constexpr std::array<std::string_view, 4> kNames{"plain", "good", "doubtful", "bad"};
  return kNames.at(static_cast<std::size_t>(tone));
}

/// Packed data, of which equal pieces are kept once.
class Packs {
 public:
  Json keep(const std::string& packed) {
    const std::size_t place = std::ranges::find(packs_, packed) - packs_.begin();
    if (place == packs_.size()) {
      packs_.push_back(packed);
      size_ += packed.size();
    }
    return place;
  }

  [[nodiscard]] bool is_full() const { return size_ >= kFullPage; }
  [[nodiscard]] const std::vector<std::string>& all() const { return packs_; }

 private:
  std::vector<std::string> packs_;
  std::size_t size_ = 0;
};

/// With no `<` in it, no text can end the script element that holds the data.
std::string script_safe(const Json& json) {
  std::string safe;
  for (const char letter : json.line()) {
    letter == '<' ? safe.append("\\u003c") : safe.append(1, letter);
  }
  return safe;
}

}  // namespace

Card::Card(std::string_view heading, std::string_view place)
    : json_{{"heading", shortened(heading, kLongestText)},
            {"place", place},
            {"rows", Json::array()},
            {"links", Json::array()}} {}

Card& Card::row(std::string_view label, std::string_view text) {
  if (text.empty()) return *this;
  json_["rows"].push_back({{"label", label}, {"text", shortened(text, kLongestText)}});
  return *this;
}

Card& Card::command(std::string_view label, std::string_view command) {
  json_["rows"].push_back({{"label", label}, {"text", command}, {"isCommand", true}});
  return *this;
}

Card& Card::link(std::string_view label, Json spot) {
  json_["links"].push_back({{"label", label}, {"spot", std::move(spot)}});
  return *this;
}

Page::Page(std::string_view command, std::string_view headline, Tone tone)
    : head_{{"command", command},
            {"headline", shortened(headline, kLongestText)},
            {"tone", tone_name(tone)},
            {"facts", Json::array()}} {}

void Page::fact(std::string_view label, std::string_view text) {
  if (text.empty()) return;
  head_["facts"].push_back({{"label", label}, {"text", shortened(text, kLongestText)}});
}

void Page::add(const Entry& entry) {
  if (entries_.items()->size() == kMostEntries) {
    ++entries_left_out_;
    return;
  }
  Json cards = Json::array();
  for (const Card& card : entry.cards) cards.push_back(card.json());
  entries_.push_back({{"name", shortened(entry.name, kLongestText)},
                      {"badge", entry.badge},
                      {"tone", tone_name(entry.tone)},
                      {"cards", std::move(cards)},
                      {"latency", entry.latency}});
}

std::size_t Page::add_scene(std::vector<ShownRun> runs) {
  scenes_.push_back({std::move(runs)});
  return scenes_.size() - 1;
}

Json Page::mark(const Spot& spot) {
  Interest& interest = scenes_.at(spot.scene).interest;
  if (interest.times.size() < kMostTimesOfInterest &&
      std::ranges::count(interest.times, spot.time) == 0) {
    interest.times.push_back(spot.time);
  }
  if (!spot.value.empty()) interest.values.push_back(spot.value);
  return {{"scene", spot.scene},
          {"run", spot.run},
          {"time", spot.time.count()},
          {"event", static_cast<std::int64_t>(spot.event)},
          {"value", spot.value}};
}

std::string Page::render(const ReportProgress& progress) const {
  std::int64_t total = 0;
  for (const Scene& scene : scenes_) total += std::ssize(scene.runs);
  std::int64_t done = 0;
  Packs packs;
  Json scenes = Json::array();
  for (const Scene& scene : scenes_) {
    if (packs.is_full()) break;
    Json runs = Json::array();
    for (const ShownRun& run : scene.runs) {
      progress("playing the page's runs", done++, total);
      const PackedRun packed = play_and_pack(run.request, scene.interest);
      runs.push_back({{"label", run.label},
                      {"trace", packs.keep(packed.trace)},
                      {"raw", packs.keep(packed.raw)},
                      {"breakage", shortened(packed.breakage, kLongestText)}});
    }
    Json exact = Json::array();
    for (const Micros time : scene.interest.times) exact.push_back(time.count());
    scenes.push_back({{"exact", exact}, {"runs", std::move(runs)}});
  }

  std::vector<std::string> notes = notes_;
  if (entries_left_out_ > 0) {
    notes.push_back(fmt::format("The list stops at {} entries, and leaves out {} more.",
                                kMostEntries, entries_left_out_));
  }
  if (scenes.items()->size() < scenes_.size()) {
    notes.push_back(fmt::format("To keep the page small, only {} of its {} timelines are here.",
                                scenes.items()->size(), scenes_.size()));
  }
  Json report = head_;
  report["entries"] = entries_;
  report["notes"] = notes;
  report["scenes"] = std::move(scenes);
  report.change_texts(without_own_folders);
  report["packs"] = packs.all();
  std::string page(page_template());
  return page.replace(page.find(kDataMark), kDataMark.size(), script_safe(report));
}

std::string settings_words(const Settings& settings) {
  std::string words;
  for (const auto& [key, value] : settings) {
    words += fmt::format("{}{}={}", words.empty() ? "" : " ", key, quote_if_needed(value));
  }
  return words;
}

void describe_replay(Page& page, const Replay& replay) {
  const RunSpec& spec = replay.spec;
  page.fact("take", replay.playback.path);
  page.fact("game", game_name(spec.game));
  page.fact("settings", settings_words(spec.setup.settings));
  if (spec.bindings) page.fact("bindings", spec.bindings->file);
  page.fact("sampler", sampler_name(spec.sampler));
}

}  // namespace retap::inline viewer
