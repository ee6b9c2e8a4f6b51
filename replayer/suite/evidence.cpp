#include "suite/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expect/wording.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

// Only frames that have something to show are counted.
constexpr std::size_t kFramesBefore = 3;
constexpr int kFramesAfter = 2;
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

}  // namespace

Evidence::Evidence(const Focus& focus, std::string value)
    : focus_(focus), value_(std::move(value)) {}

void Evidence::add(const TraceFrame& frame) {
  if (focus_.event != EventId::none) {
    for (const TraceEvent& event : frame.events) trace_causes(event);
  }
  if (frames_after_ >= kFramesAfter) return;
  const bool is_centre =
      !frames_after_ && (focus_.frame ? frame.index >= *focus_.frame : frame.time >= focus_.time);
  std::vector<TraceRow> rows = rows_of(frame, is_centre);
  if (rows.empty()) return;
  shown_.push_back(std::move(rows));
  if (is_centre) {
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
  for (const TraceValue& value : frame.values) {
    if (value_ != kEveryValue && value.name != value_) continue;
    rows.push_back({frame.index, frame.time,
                    fmt::format("{} = {}{}", quote_if_needed(value.name), value_words(value.value),
                                value.step ? fmt::format("  (step {})", *value.step) : ""),
                    marks_frame});
  }
  if (is_centre && rows.empty()) rows.push_back({frame.index, frame.time, "(nothing new)"});
  if (marks_frame && std::ranges::none_of(rows, &TraceRow::marked)) rows.front().marked = true;
  shorten(rows);
  return rows;
}

void Evidence::trace_causes(const TraceEvent& event) {
  const auto row_of = [&](const TraceEvent& link) {
    return TraceRow{link.frame, link.time, format_event(link), link.id == focus_.event};
  };
  if (event.id == focus_.event) {
    for (const TraceEvent* link = &event; link != nullptr && causes_.size() < kLinksEachWay;
         link = earlier_.find(link->cause)) {
      causes_.push_front(row_of(*link));
    }
    effects_.insert(event.id);
  } else if (effects_.empty()) {
    earlier_.remember(event.id, event);
  } else if (effects_.contains(event.cause) && effects_.size() <= kLinksEachWay) {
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
  return causes_.size() < 2 ? std::vector<TraceRow>{} : std::vector(causes_.begin(), causes_.end());
}

void Fingerprint::add(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    mix(static_cast<std::uint64_t>(event.time.count()));
    mix(std::hash<std::string>{}(event.name));
  }
  for (const TraceValue& value : frame.values) mix(std::hash<Value>{}(value.value) + frame.index);
}

}  // namespace retap
