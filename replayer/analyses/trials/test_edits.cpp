#include "analyses/trials/test_edits.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "script/format_script.hpp"
#include "script/parse_script.hpp"

namespace retap::inline analyses {
namespace {

Measure* measure_of(Claim& claim) {
  if (auto* value = std::get_if<ValueClaim>(&claim)) return &value->measure;
  auto* same = std::get_if<SameValueClaim>(&claim);
  return same != nullptr ? &same->measure : nullptr;
}

std::vector<Moment*> moments_of(Claim& claim) {
  std::vector<Moment*> moments;
  const auto add = [&](std::optional<Moment>& moment) {
    if (moment) moments.push_back(&*moment);
  };
  if (auto* count = std::get_if<CountClaim>(&claim)) {
    add(count->at);
    add(count->period.from);
    add(count->period.to);
  } else if (Measure* measure = measure_of(claim)) {
    if (measure->scope == Scope::at_time) moments.push_back(&measure->time);
    add(measure->period.from);
    add(measure->period.to);
  }
  return moments;
}

}  // namespace

InputStep* input_of(TimedLine& line) { return std::get_if<InputStep>(&line.step); }
const InputStep* input_of(const TimedLine& line) { return std::get_if<InputStep>(&line.step); }

bool is_press_line(const TimedLine& line) {
  const InputStep* step = input_of(line);
  return step != nullptr && (step->verb == InputVerb::press || step->verb == InputVerb::tap);
}

bool is_wait(const TimedLine& line) { return std::holds_alternative<WaitStep>(line.step); }
bool is_play(const TimedLine& line) { return std::holds_alternative<PlayStep>(line.step); }

Micros end_of(const TimedLine& line) {
  const InputStep* step = input_of(line);
  return line.at.offset + (step != nullptr ? step->duration : Micros{0});
}

void fold_taps(std::vector<TimedLine>& lines) {
  std::vector<TimedLine> folded;
  std::map<std::string, std::size_t> presses;
  for (TimedLine& line : lines) {
    const InputStep* step = input_of(line);
    if (step != nullptr && step->verb == InputVerb::press) {
      presses[control_name(step->control)] = folded.size();
    } else if (step != nullptr && step->verb == InputVerb::release) {
      const auto found = presses.extract(control_name(step->control));
      TimedLine* press = found ? &folded[found.mapped()] : nullptr;
      if (press != nullptr && press->at.anchor == line.at.anchor &&
          press->at.offset <= line.at.offset) {
        press->step =
            InputStep{InputVerb::tap, step->control, {}, line.at.offset - press->at.offset};
        continue;
      }
    }
    folded.push_back(std::move(line));
  }
  lines = std::move(folded);
}

void shift_line(std::vector<TimedLine>& lines, std::size_t index, Micros by) {
  if (index + 1 < lines.size() && is_wait(lines[index + 1]) &&
      lines[index + 1].at == lines[index].at) {
    lines[index + 1].at.offset += by;
  }
  lines[index].at.offset += by;
}

void sort_lines(std::vector<TimedLine>& lines) {
  if (std::ranges::any_of(lines, is_wait)) return;
  std::ranges::stable_sort(lines, {}, [](const TimedLine& line) { return line.at.offset; });
}

std::vector<Micros> watched_times(const ScriptTest& test) {
  std::vector<Micros> times;
  for (const Expectation& expectation : test.expectations) {
    for (const Moment& moment : mentions_of(expectation.claim).times) {
      if (moment.anchor.empty()) times.push_back(moment.offset);
    }
  }
  for (const TimedLine& line : test.lines) {
    if (is_wait(line) && line.at.anchor.empty()) times.push_back(line.at.offset);
  }
  std::ranges::sort(times);
  return times;
}

bool uses_anchor(const ScriptTest& test, const std::string& name) {
  return std::ranges::any_of(test.lines,
                             [&](const TimedLine& line) { return line.at.anchor == name; }) ||
         std::ranges::any_of(test.expectations, [&](const Expectation& expectation) {
           return std::ranges::count(mentions_of(expectation.claim).times, name, &Moment::anchor) >
                  0;
         });
}

bool counts_frames(const ScriptTest& test) {
  return std::ranges::any_of(test.expectations, [](Expectation expectation) {
    const auto* count = std::get_if<CountClaim>(&expectation.claim);
    const Measure* measure = measure_of(expectation.claim);
    return (count != nullptr && count->frame) ||
           (measure != nullptr && measure->scope == Scope::at_step);
  });
}

Micros longest_frame(const TestSettings& settings) {
  Micros longest{};
  for (const Rate& rate : settings.rates)
    longest = std::max(longest, slowest_frame(rate) + rate.hitch_for);
  return longest;
}

std::optional<AwaitedAnswer> question_of(const Claim& claim) {
  if (const auto* each = std::get_if<EachClaim>(&claim))
    return AwaitedAnswer{each->from, each->within};
  const auto* latency = std::get_if<LatencyClaim>(&claim);
  if (latency == nullptr || latency->percentile || latency->relation == Relation::unequal ||
      latency->relation >= Relation::greater) {
    return std::nullopt;
  }
  return AwaitedAnswer{latency->from, latency->limit};
}

void cut_time(ScriptTest& test, Micros from, Micros to) {
  const auto moved = [&](Micros time) { return time - (std::clamp(time, from, to) - from); };
  for (TimedLine& line : test.lines) {
    if (!line.at.anchor.empty()) continue;
    const Micros end = moved(end_of(line));
    line.at.offset = moved(line.at.offset);
    if (InputStep* step = input_of(line)) step->duration = end - line.at.offset;
  }
  for (Expectation& expectation : test.expectations) {
    for (Moment* moment : moments_of(expectation.claim)) {
      if (moment->anchor.empty()) moment->offset = moved(moment->offset);
    }
  }
  if (test.settings.length) test.settings.length = moved(*test.settings.length);
}

void drop_before(ScriptTest& test, Micros time) {
  for (TimedLine& line : test.lines) {
    auto* take = std::get_if<PlayStep>(&line.step);
    if (take == nullptr || !line.at.anchor.empty() || line.at.offset >= time) continue;
    const Micros from = take->from + time - line.at.offset;
    if (from >= take->to.value_or(kNever)) continue;
    take->from = from;
    line.at.offset = time;
  }
  std::erase_if(test.lines, [&](const TimedLine& line) {
    return line.at.anchor.empty() && !is_wait(line) && end_of(line) < time;
  });
}

void drop_from(ScriptTest& test, Micros time) {
  std::erase_if(test.lines, [&](const TimedLine& line) {
    return line.at.anchor.empty() && !is_wait(line) && line.at.offset >= time;
  });
  for (TimedLine& line : test.lines) {
    auto* take = std::get_if<PlayStep>(&line.step);
    if (take == nullptr || !line.at.anchor.empty()) continue;
    take->to = std::min(take->to.value_or(kNever), take->from + time - line.at.offset);
  }
}

void declare_names(ScriptTest& test) {
  std::vector<std::string>& declared = test.settings.declared;
  const auto declare = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(declared, name) == 0) declared.push_back(name);
  };
  for (const TimedLine& line : test.lines) {
    const auto* wait = std::get_if<WaitStep>(&line.step);
    if (wait != nullptr) declare(wait->event.stage + ':' + wait->event.name);
  }
  for (const Expectation& expectation : test.expectations) {
    const Mentions mentions = mentions_of(expectation.claim);
    for (const EventPattern& event : mentions.events) {
      if (!is_device_stage(event.type.stage)) declare(event.stage + ':' + event.name);
    }
    declare(mentions.value);
    declare(mentions.reason);
  }
}

ScriptTest read_back(const ScriptTest& test, const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  return parse_script(format_script({&test, 1}, folder), {path, 1}).tests.at(0);
}

}  // namespace retap::inline analyses
