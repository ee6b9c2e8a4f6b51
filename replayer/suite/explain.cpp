#include "suite/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "base/output_file.hpp"
#include "suite/verdict.hpp"
#include "trace/cause_index.hpp"
#include "trace/format.hpp"

namespace retap::inline suite {
namespace {

/// Gathers, as a run streams by, the few frames around a focus and the causes of its event.
class Evidence {
 public:
  /// Of the values, it shows the one that is named, or all for `kEveryValue`.
  Evidence(Focus focus, std::string value);
  static constexpr const char* kEveryValue = "#all";

  /// `causes` has seen the frame.
  void add(const TraceFrame& frame, const CauseIndex& causes);

  [[nodiscard]] bool has_reached_focus() const { return frames_after_.has_value(); }
  [[nodiscard]] std::vector<TraceRow> frames() const;
  [[nodiscard]] std::vector<TraceRow> causes() const;

 private:
  [[nodiscard]] std::vector<TraceRow> rows_of(const TraceFrame& frame, bool is_centre) const;
  void add_value_rows(const TraceFrame& frame, bool marks, std::vector<TraceRow>& rows) const;
  void trace_causes(const TraceEvent& event, const CauseIndex& causes);

  Focus focus_;
  std::string value_;
  std::deque<std::vector<TraceRow>> shown_;
  std::optional<Value> held_;        ///< the named value, as the frames so far left it
  std::optional<int> frames_after_;  ///< set at the centre
  Micros centre_{};

  std::vector<TraceRow> causes_;
  std::set<EventId> effects_;  ///< the focus, and what it has led to
};

// Only frames that have something to show are counted.
constexpr std::size_t kFramesBefore = 3;
constexpr int kFramesAfter = 2;
constexpr Micros kLongestAfter = std::chrono::milliseconds(250);
constexpr std::ptrdiff_t kRowsInFrame = 8;
constexpr std::size_t kLinksEachWay = 8;

/// Keeps the rows around the marked one.
void shorten(std::vector<TraceRow>& rows) {
  const std::ptrdiff_t extra = std::ssize(rows) - kRowsInFrame;
  if (extra <= 1) return;
  const auto marked = std::ranges::find(rows, true, &TraceRow::marked);
  const std::ptrdiff_t skipped =
      marked == rows.end()
          ? 0
          : std::clamp<std::ptrdiff_t>(marked - rows.begin() - kRowsInFrame / 2, 0, extra);
  rows.erase(rows.begin(), rows.begin() + skipped);
  rows.resize(kRowsInFrame);
  rows.push_back(
      {rows.back().frame, rows.back().time, fmt::format("({} more in this frame)", extra)});
}

Evidence::Evidence(Focus focus, std::string value)
    : focus_(std::move(focus)), value_(std::move(value)) {}

void Evidence::add(const TraceFrame& frame, const CauseIndex& causes) {
  if (focus_.event != EventId::none) {
    for (const TraceEvent& event : frame.events) trace_causes(event, causes);
  }
  if (frames_after_ >= kFramesAfter || (frames_after_ && frame.time > centre_ + kLongestAfter)) {
    return;
  }
  const bool is_centre =
      !frames_after_ && (focus_.frame ? frame.index >= *focus_.frame : frame.time >= focus_.time);
  std::vector<TraceRow> rows = rows_of(frame, is_centre);
  for (const TraceValue& change : frame.values) {
    if (change.name == value_) held_ = change.value;
  }
  if (rows.empty()) return;
  shown_.push_back(std::move(rows));
  if (is_centre) {
    centre_ = frame.time;
    frames_after_ = 0;
  } else if (frames_after_) {
    ++*frames_after_;
  } else if (shown_.size() > kFramesBefore) {
    shown_.pop_front();
  }
}

std::vector<TraceRow> Evidence::rows_of(const TraceFrame& frame, bool is_centre) const {
  std::vector<TraceRow> rows;
  rows.reserve(frame.events.size());
  for (const TraceEvent& event : frame.events) {
    rows.push_back({frame.index, event.time, format_event(event), event.id == focus_.event});
  }
  const bool marks_frame = is_centre && focus_.event == EventId::none;
  add_value_rows(frame, marks_frame, rows);
  if (is_centre && rows.empty()) rows.push_back({frame.index, frame.time, "(no event)"});
  if (marks_frame && std::ranges::none_of(rows, &TraceRow::marked)) rows.front().marked = true;
  shorten(rows);
  return rows;
}

/// Of a value that changes in several steps of a frame, only the last is shown, or the one in
/// focus.
void Evidence::add_value_rows(const TraceFrame& frame, bool marks,
                              std::vector<TraceRow>& rows) const {
  const std::string& in_focus = value_ == kEveryValue ? focus_.value : value_;
  std::map<std::string_view, const TraceValue*> latest;
  for (const TraceValue& change : frame.values) {
    const bool past_focus =
        marks && change.name == in_focus && focus_.step && change.step > focus_.step;
    if (!past_focus && (value_ == kEveryValue || change.name == value_)) {
      latest[change.name] = &change;
    }
  }
  const auto add_row = [&](std::string_view name, const Value& value, const std::string& note) {
    rows.push_back({frame.index, frame.time,
                    fmt::format("{} = {}{}", quote_if_needed(name), value_words(value), note),
                    marks && name == in_focus});
  };
  for (const auto& [name, change] : latest) {
    add_row(name, change->value, change->step ? fmt::format("  (step {})", *change->step) : "");
  }
  if (marks && latest.empty() && held_) add_row(value_, *held_, "  (unchanged)");
}

void Evidence::trace_causes(const TraceEvent& event, const CauseIndex& causes) {
  const auto row_of = [&](const TraceEvent& link) {
    return TraceRow{link.frame, link.time, format_event(link), link.id == focus_.event};
  };
  if (event.id == focus_.event) {
    for (const TraceEvent& link : causes.causes_of(event, kLinksEachWay))
      causes_.push_back(row_of(link));
    effects_.insert(event.id);
  } else if (event.type.stage != EventStage::input && effects_.contains(event.cause) &&
             effects_.size() <= kLinksEachWay) {
    // A release names its press as its cause, but it is the player's doing.
    causes_.push_back(row_of(event));
    effects_.insert(event.id);
  }
}

std::vector<TraceRow> Evidence::frames() const {
  std::vector<TraceRow> rows;
  for (const std::vector<TraceRow>& frame : shown_)
    rows.insert(rows.end(), frame.begin(), frame.end());
  return rows;
}

std::vector<TraceRow> Evidence::causes() const {
  return causes_.size() < 2 ? std::vector<TraceRow>{} : causes_;
}

std::string value_to_show(const ScriptTest& test, const Finding& finding) {
  if (finding.kind == FindingKind::timed_line) return mentions_of(test.lines[finding.index]).value;
  if (finding.kind > FindingKind::requirement) return {};
  const Claim& claim = test.expectations[finding.index].claim;
  if (std::holds_alternative<SnapshotClaim>(claim)) return Evidence::kEveryValue;
  const Mentions mentions = mentions_of(claim);
  return mentions.conditions.empty() ? mentions.value : mentions.conditions.front().name;
}

void explain_run(const ScriptTest& test, TestPlayer& player, std::size_t run,
                 Fingerprint first_time, const std::vector<Finding*>& findings) {
  std::vector<Evidence> evidence;
  evidence.reserve(findings.size());
  for (const Finding* finding : findings) {
    evidence.emplace_back(finding->miss.focus, value_to_show(test, *finding));
  }
  std::optional<OutputFile> trace;
  if (const std::string folder = player.artifacts(run); !folder.empty()) {
    make_folder(folder);
    trace.emplace(folder + "/trace.jsonl", FileRole::artifact);
  }
  Fingerprint second_time;
  CauseIndex causes;
  try {
    player.play(
        run, {},
        [&](const TraceFrame& frame) {
          causes.add(frame);
          for (Evidence& each : evidence) each.add(frame, causes);
          second_time.add(frame);
          if (trace) trace->write(format_frame_json(frame));
        },
        [&] { return std::ranges::count_if(evidence, &Evidence::has_reached_focus); });
  } catch (const RunFailure&) {
    second_time = {};  // the first run did not break
  }
  if (trace) trace->commit();
  for (std::size_t index = 0; index < findings.size(); ++index) {
    // A snapshot that does not exist yet differs nowhere in particular.
    const bool is_of_whole_trace = value_to_show(test, *findings[index]) == Evidence::kEveryValue;
    if (is_of_whole_trace && !findings[index]->miss.focus.frame) continue;
    findings[index]->frames = evidence[index].frames();
    findings[index]->causes = evidence[index].causes();
    if (second_time == first_time) continue;
    findings[index]->hints.emplace_back(
        "the frames shown are from a second run, which differed from the first; unless only its "
        "loading varies, the game is not deterministic");
  }
}

}  // namespace

void explain_findings(const ScriptTest& test, TestPlayer& player,
                      const std::map<std::size_t, Fingerprint>& first_runs,
                      std::vector<Finding>& findings) {
  std::map<std::size_t, std::vector<Finding*>> by_run;
  for (Finding& finding : findings | std::views::take(kFindingsExplained)) {
    if (finding.kind <= FindingKind::gap) by_run[finding.fails.front()].push_back(&finding);
  }
  for (const auto& [run, of_run] : by_run)
    explain_run(test, player, run, first_runs.at(run), of_run);
}

void Fingerprint::add(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    mix(static_cast<std::uint64_t>(event.time.count()));
    mix(std::hash<std::string>{}(event.name));
  }
  for (const TraceValue& value : frame.values) mix(std::hash<Value>{}(value.value) + frame.index);
}

}  // namespace retap::inline suite
