#include "analyses/presses/press_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

constexpr std::size_t kPressesShown = 8;
constexpr std::size_t kGroupsShown = 10;

Micros held_for(const PressFinding& finding) {
  return finding.stroke.release - finding.stroke.press;
}

/// The rates that have one of the finding's runs.
std::vector<std::string> rates_of(const PressQuestion& question, const PressFinding& finding) {
  std::vector<std::string> rates;
  for (const std::size_t run : finding.runs) {
    const std::string rate = format_rate(question.runs[run].rate);
    if (std::ranges::count(rates, rate) == 0) rates.push_back(rate);
  }
  return rates;
}

/// Those that have none, or else those that have other runs too.
std::vector<std::string> other_rates(const PressQuestion& question, const PressFinding& finding) {
  const std::vector<std::string> own = rates_of(question, finding);
  PressFinding rest;
  for (std::size_t run = 0; run < question.runs.size(); ++run) {
    if (!std::ranges::binary_search(finding.runs, run)) rest.runs.push_back(run);
  }
  const std::vector<std::string> some = rates_of(question, rest);
  std::vector<std::string> whole = some;
  std::erase_if(whole, [&](const std::string& rate) { return std::ranges::count(own, rate) > 0; });
  return whole.empty() ? some : whole;
}

std::string cause_words(const std::vector<const PressFinding*>& findings) {
  const PressFinding& first = *findings.front();
  const char* each = findings.size() == 1 ? "it" : "each";
  if (first.fault == PressFault::other_effect)
    return first.words + (findings.size() == 1 ? "" : ", in the first");
  switch (first.cause) {
    case LossCause::between_frames: {
      const Micros longest = held_for(
          *std::ranges::max(findings, {}, [](const PressFinding* one) { return held_for(*one); }));
      return fmt::format("{} was down for under {} ms, between two frames", each,
                         longest / std::chrono::milliseconds(1) + 1);
    }
    case LossCause::unseen_release:
      return fmt::format(
          "{} came in one frame with the release before it, so no frame saw the control up", each);
    case LossCause::after_press:
      return fmt::format(
          "{} came soon after the press before it, as if a wait were counted in frames", each);
    case LossCause::dropped:
      return fmt::format("{} was dropped because {}", each, first.words);
    case LossCause::shared_frame:
      return fmt::format("{} came in one frame with other input", each);
    case LossCause::unknown:
      break;
  }
  return fmt::format("{} was down in a frame, and the game did nothing", each);
}

std::string group_words(const PressQuestion& question, const PressReport& report,
                        const std::vector<const PressFinding*>& findings) {
  const PressFinding& first = *findings.front();
  const std::string control = control_name(first.stroke.control);
  const bool is_one = findings.size() == 1;
  const char* fault = first.fault == PressFault::eaten
                          ? (is_one ? "is lost" : "are lost")
                          : (is_one ? "has another effect" : "have another effect");
  const std::int64_t all = report.presses.at(control);
  return fmt::format("{} of {} {} of {} {} at {}; {}", findings.size(), all,
                     all == 1 ? "press" : "presses", control, fault,
                     fmt::join(rates_of(question, first), " and "), cause_words(findings));
}

}  // namespace

std::vector<PressGroup> group_presses(const PressQuestion& question, const PressReport& report) {
  std::vector<PressGroup> groups;
  std::map<std::string, std::size_t> places;
  for (const PressFault fault : {PressFault::eaten, PressFault::other_effect}) {
    for (const PressFinding& finding : report.findings) {
      if (finding.fault != fault) continue;
      const std::string cause =
          fault == PressFault::other_effect     ? "of " + finding.event + finding.value
          : finding.cause == LossCause::dropped ? finding.words
                                                : std::to_string(static_cast<int>(finding.cause));
      const std::string key = fmt::format("{} {} {}", control_name(finding.stroke.control),
                                          fmt::join(rates_of(question, finding), " "), cause);
      const auto [place, is_new] = places.try_emplace(key, groups.size());
      if (is_new) groups.emplace_back();
      groups[place->second].findings.push_back(&finding);
    }
  }
  for (PressGroup& group : groups) group.words = group_words(question, report, group.findings);
  return groups;
}

std::string press_details(const PressQuestion& question, const PressFinding& finding) {
  std::string words = finding.stroke.release == kNever
                          ? "held to the end"
                          : "down for " + format_time(held_for(finding));
  if (finding.cause == LossCause::shared_frame) words += ", with " + finding.words;
  if (question.runs.back().phase.count > 1)
    words += fmt::format("; in {} of {} runs", finding.runs.size(), question.runs.size());
  if (finding.fault == PressFault::other_effect) return words + "; " + finding.words;
  const std::string answer = !finding.event.empty()   ? finding.event + " follows"
                             : !finding.value.empty() ? finding.value + " changes"
                                                      : "it is answered";
  return fmt::format("{}; at {}, {}", words, other_rates(question, finding).front(), answer);
}

std::string format_presses(const PressQuestion& question, const PressReport& report) {
  std::string text;
  const std::vector<PressGroup> groups = group_presses(question, report);
  for (const PressGroup& group : std::span(groups).first(std::min(groups.size(), kGroupsShown))) {
    std::vector<TableRow> rows;
    for (const PressFinding* finding :
         std::span(group.findings).first(std::min(group.findings.size(), kPressesShown))) {
      rows.push_back(
          {format_clock(finding->stroke.press), printable(press_details(question, *finding))});
    }
    text += printable(group.words) + '\n' + format_table(rows, "  ");
    if (group.findings.size() > rows.size())
      text +=
          fmt::format("  and {} more, which --json lists\n", group.findings.size() - rows.size());
  }
  if (groups.size() > kGroupsShown)
    text +=
        fmt::format("and {} more such groups, which --json lists\n", groups.size() - kGroupsShown);

  std::int64_t presses = 0;
  for (const auto& [control, count] : report.presses) presses += count;
  if (presses > 0) {
    const auto borderline =
        std::ranges::count(report.findings, PressFault::borderline, &PressFinding::fault);
    const Rate& trunk = question.replay.spec.rate;
    text += fmt::format(
        "{} judged from {}: {} answered, and {} did nothing at any rate.{}\n",
        presses == 1 ? "1 press" : fmt::format("{} presses", presses),
        trunk.kind == RateKind::recorded ? "the recorded play" : "the run at " + format_rate(trunk),
        report.answered, presses - report.answered,
        borderline == 0 ? "" : fmt::format(" {} borderline, which is no fault.", borderline));
  }
  for (const std::string& note : report.notes) text += "note: " + printable(note) + '\n';
  return text;
}

Json presses_json(const PressQuestion& question, const PressReport& report, PressFault fault) {
  constexpr std::array kCauses{"between_frames", "unseen_release", "dropped",
                               "shared_frame",   "after_press",    "unknown"};
  Json list = Json::array();
  for (const PressFinding& finding : report.findings) {
    if (finding.fault != fault) continue;
    Json runs = Json::array();
    for (const std::size_t run : finding.runs)
      runs.push_back({{"rate", format_rate(question.runs[run].rate)},
                      {"phase", format_phase(question.runs[run].phase)}});
    Json& press = list.push_back(
        {{"t_us", finding.stroke.press.count()},
         {"press", "input:" + control_name(finding.stroke.control)},
         {"held_us", finding.stroke.release == kNever ? Json() : Json(held_for(finding).count())},
         {"runs", runs},
         {"text", press_details(question, finding)}});
    if (fault == PressFault::other_effect) {
      press.update(
          {{"differs_at", rates_of(question, finding)}, {"name", finding.event + finding.value}});
    } else {
      press.update({{"answered_at", other_rates(question, finding)},
                    {"unanswered_at", rates_of(question, finding)},
                    {"cause", kCauses.at(static_cast<std::size_t>(finding.cause))}});
    }
  }
  return list;
}

}  // namespace retap::inline analyses
