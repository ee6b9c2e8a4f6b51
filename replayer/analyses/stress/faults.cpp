#include "analyses/stress/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "analyses/trials/take_inputs.hpp"
#include "analyses/trials/test_edits.hpp"
#include "script/format_script.hpp"

namespace retap::inline analyses {
namespace {

using namespace std::chrono_literals;

constexpr Micros kMostJitter = 4ms;
/// In hundredths of an axis. At a diagonal it stays within XInput's advised dead zone of 0.24.
constexpr int kLeastDrift = 5;
constexpr int kMostDrift = 15;

TimedLine step_at(const TimedLine& like, Micros time, const InputStep& step) {
  return {{time, like.at.anchor}, step, {like.source.place}};
}

TimedLine tap_between(const TimedLine& like, Micros from, Micros to) {
  return step_at(like, from, {InputVerb::tap, input_of(like)->control, {}, to - from});
}

/// Takes the release from a single tap.
void keep_down(TimedLine& line) {
  if (InputStep* step = input_of(line)) {
    *step = {InputVerb::press, step->control};
  } else if (PressStep& press = *press_of(line); press.every.amount == 0) {
    press = {InputVerb::press, press.target, press.pixel};
  }
}

std::string line_words(const TimedLine& line) {
  return fmt::format("{} at {}", target_of(line), format_moment(line.at));
}

class FaultDrawer {
 public:
  FaultDrawer(const ScriptTest& test, std::uint64_t seed,
              const std::map<std::size_t, PlayedControl>& played)
      : test_(test), played_(played), random_(seed) {
    for (std::size_t index = 0; index < test.lines.size(); ++index) {
      if (!target_of(test.lines[index]).empty()) inputs_.push_back(index);
    }
  }

  std::vector<Fault> draw(FaultKind kind, const TimeInRun& time_in_run) {
    if (inputs_.empty()) return {};
    const std::size_t one = inputs_[random_() % inputs_.size()];
    switch (kind) {
      case FaultKind::jitter:
        std::ranges::for_each(inputs_, [&](std::size_t index) { jitter(index); });
        break;
      case FaultKind::hitch:
        hitch(time_in_run(test_.lines[one].at));
        break;
      case FaultKind::bounce:
        for_some(one, &FaultDrawer::bounce);
        break;
      case FaultKind::drift:
        drift();
        break;
      case FaultKind::loss:
        for_some(one, &FaultDrawer::lose);
        break;
      case FaultKind::unplug:
      case FaultKind::blur:
        interrupt(one, kind);
        break;
    }
    return std::move(faults_);
  }

 private:
  /// The standard's distributions differ between libraries; its engines do not.
  std::int64_t number(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % (most - least + 1));
  }

  Micros time(Micros least, Micros most, Micros unit = 1ms) {
    return unit * number(least / unit, most / unit);
  }

  /// Empty for a line that pressed nothing.
  [[nodiscard]] std::optional<DeviceId> device_of(std::size_t index) const {
    if (const InputStep* step = input_of(test_.lines[index])) return step->control.device;
    const auto found = played_.find(index);
    return found != played_.end() ? std::optional(found->second.control.device) : std::nullopt;
  }

  void for_some(std::size_t surely, void (FaultDrawer::*fault)(std::size_t)) {
    for (const std::size_t index : inputs_) {
      if (random_() % 2 == 0 || index == surely) (this->*fault)(index);
    }
  }

  void jitter(std::size_t index) {
    TimedLine line = test_.lines[index];
    const Micros start = line.at.anchor.empty() ? first_moment(test_.settings).offset : 0us;
    const Micros size = time(100us, kMostJitter, 100us);
    const Micros by = random_() % 2 == 0 && line.at.offset - size >= start ? -size : size;
    std::string words = fmt::format("{} comes {} {}", line_words(line), format_time(size),
                                    by < 0us ? "early" : "late");
    shift_input(line, by);
    faults_.push_back({std::move(words), index, {line}});
  }

  void hitch(Micros input) {
    if (std::ranges::count(test_.settings.rates, RateKind::steady, &Rate::kind) == 0) return;
    const Micros length = time(50ms, 250ms, 10ms);
    const Micros near = std::chrono::floor<std::chrono::milliseconds>(input);
    const Micros at = std::max(near - time(0ms, length), Micros(1ms));
    faults_.push_back({.words = fmt::format("no frame comes for {} from {}", format_time(length),
                                            format_time(at)),
                       .hitch_at = at,
                       .hitch_for = length});
  }

  /// A contact opens again just after it closes, or closes again just after it opens.
  void bounce(std::size_t index) {
    const TimedLine& line = test_.lines[index];
    if (input_of(line) == nullptr) return bounce_played(index);
    const InputStep& step = *input_of(line);
    if (!is_press_line(line) || control_type(step.control.parts[0]) != ControlType::button) return;
    const Micros first = time(500us, 2ms, 500us);
    const Micros second = first + time(500us, 3ms, 500us);
    const Micros start = line.at.offset;
    const Micros end = end_of(line);
    if (step.verb == InputVerb::tap && (step.duration <= second || random_() % 2 == 0)) {
      faults_.push_back({line_words(line) + " bounces as it is let go",
                         index,
                         {line, tap_between(line, end + first, end + second)}});
      return;
    }
    const TimedLine rest = step.verb == InputVerb::tap ? tap_between(line, start + second, end)
                                                       : step_at(line, start + second, step);
    faults_.push_back({line_words(line) + " bounces as it is pressed",
                       index,
                       {tap_between(line, start, start + first), rest}});
  }

  /// The line stays as it is, and the first contact that it closes opens again.
  void bounce_played(std::size_t index) {
    const auto found = played_.find(index);
    if (found == played_.end()) return;
    const ControlRef& control = found->second.control;
    const Micros first = time(500us, 2ms, 500us);
    const Micros second = first + time(500us, 3ms, 500us);
    const TimedLine& line = test_.lines[index];
    const Delay hold = press_of(line)->hold;
    // Were it let go sooner in any run, the bounce would leave it down.
    Micros shortest = found->second.released;
    if (hold.in_frames)
      shortest =
          std::min(shortest, hold.amount * slowest_frame(reference_rate(test_.settings.rates)));
    if (control_type(control.parts[0]) != ControlType::button || shortest <= second) return;
    const TimedLine opening = step_at(line, line.at.offset + first, {InputVerb::release, control});
    faults_.push_back(
        {fmt::format("{} at {} bounces as it is pressed", target_of(opening),
                     format_moment(line.at)),
         index,
         {line, opening, step_at(line, line.at.offset + second, {InputVerb::press, control})}});
  }

  void drift() {
    std::set<DeviceId> pads;
    for (const std::size_t index : inputs_) {
      const std::optional<DeviceId> device = device_of(index);
      if (device && device->kind == DeviceKind::pad) pads.insert(*device);
    }
    for (const DeviceId pad : pads) {
      drift(axis_group(pad, Control::pad_leftx));
      drift(axis_group(pad, Control::pad_rightx));
    }
  }

  void drift(const ControlRef& stick) {
    InputStep rest{InputVerb::move_to, stick};
    for (int part = 0; part < stick.count; ++part) {
      const std::int64_t hundredths = number(kLeastDrift, kMostDrift);
      rest.amounts[part] = {(random_() % 2 == 0 ? hundredths : -hundredths) * Fixed::kOne / 100};
    }
    const auto words = [&](const Moment& from) {
      return fmt::format("{} rests off centre from {}", control_name(stick), format_moment(from));
    };
    const Moment start = first_moment(test_.settings);
    faults_.push_back({words(start), std::nullopt, {{start, rest}}});
    for (const std::size_t index : inputs_) {
      TimedLine line = test_.lines[index];
      if (input_of(line) == nullptr) continue;
      InputStep& step = *input_of(line);
      if (step != InputStep{InputVerb::move_to, stick, {}, step.duration}) continue;
      step.amounts = rest.amounts;
      faults_.push_back({words({end_of(line), line.at.anchor}), index, {line}});
    }
  }

  /// What the lost reports held comes with the next one, unless it is over by then.
  void lose(std::size_t index) {
    TimedLine line = test_.lines[index];
    InputStep* step = input_of(line);
    const Micros lost = time(8ms, 32ms, 8ms);
    // Text and autofire come late as a whole.
    const bool repeats = press_of(line) != nullptr && press_of(line)->every.amount > 0;
    const bool is_tap = tap_length(line) && !repeats;
    const Micros length = end_of(line) - line.at.offset;
    const bool at_release = is_tap && random_() % 2 == 0;
    Fault fault{fmt::format("{} of reports are lost from {} {}", format_time(lost),
                            at_release ? "the release of" : "the start of", line_words(line)),
                index};
    const bool vanishes =
        !at_release &&
        (is_tap ? length <= lost : step != nullptr && step->verb == InputVerb::move_by);
    shift_input(line, at_release ? 0us : lost);
    const Micros rest = at_release ? length + lost : std::max(length - lost, 0us);
    if (is_tap) set_tap_length(line, rest);
    if (step != nullptr) step->duration = rest;
    if (!vanishes) fault.lines = {line};
    faults_.push_back(std::move(fault));
  }

  /// It begins during an input or just after it, and is over before the next, which no game could
  /// be asked to see.
  void interrupt(std::size_t index, FaultKind kind) {
    TimedLine line = test_.lines[index];
    Micros next = std::min(end_of(line) + 300ms, test_.settings.length.value_or(kNever));
    for (const std::size_t other : inputs_) {
      const Moment& at = test_.lines[other].at;
      if (at.anchor == line.at.anchor && at.offset > line.at.offset)
        next = std::min(next, at.offset);
    }
    const auto played = played_.find(index);
    const Micros room = std::min(next - line.at.offset,
                                 played != played_.end() ? played->second.next_press : kNever);
    if (room < 3ms || (kind == FaultKind::unplug && !device_of(index))) return;
    const Micros length = end_of(line) - line.at.offset;
    const Micros begins = time(1ms, std::min<Micros>(room - 2ms, length + 50ms));
    const Micros ends = time(begins + 1ms, room - 1ms);
    const ControlRef device{kind == FaultKind::unplug ? *device_of(index) : DeviceId{}};
    const bool unplugs = kind == FaultKind::unplug;
    Fault fault{
        fmt::format("{} for {}, {} after {}",
                    unplugs ? device_name(device.device) + " is unplugged" : "focus is lost",
                    format_time(ends - begins), format_time(begins), line_words(line)),
        index};
    // A button that is let go meanwhile is never reported as up.
    if (tap_length(line) && length > begins && length <= ends) keep_down(line);
    const Micros start = line.at.offset;
    fault.lines = {
        line,
        step_at(line, start + begins, {unplugs ? InputVerb::unplug : InputVerb::blur, device}),
        step_at(line, start + ends, {unplugs ? InputVerb::plug : InputVerb::focus, device})};
    faults_.push_back(std::move(fault));
  }

  const ScriptTest& test_;
  const std::map<std::size_t, PlayedControl>& played_;
  std::mt19937_64 random_;
  std::vector<std::size_t> inputs_;  ///< the lines that move a control
  std::vector<Fault> faults_;
};

/// No game can answer during a hitch, so limits in time grow by its length.
void allow_for_hitch(Claim& claim, Micros length) {
  Delay* limit = nullptr;
  if (auto* each = std::get_if<EachClaim>(&claim)) limit = &each->within;
  auto* latency = std::get_if<LatencyClaim>(&claim);
  if (latency != nullptr &&
      (latency->relation == Relation::less || latency->relation == Relation::at_most)) {
    limit = &latency->limit;
  }
  if (limit != nullptr && !limit->in_frames) limit->amount += length.count();
}

void add_hitch(ScriptTest& test, const Fault& fault) {
  const auto stall = [&](Rate& rate) {
    if (rate.kind != RateKind::steady) return;
    rate.kind = RateKind::hitch;
    rate.hitch_at = fault.hitch_at;
    rate.hitch_for = fault.hitch_for;
  };
  std::ranges::for_each(test.settings.rates, stall);
  for (Expectation& expectation : test.expectations) {
    std::ranges::for_each(expectation.on, stall);
    allow_for_hitch(expectation.claim, fault.hitch_for);
  }
  for (TimedLine& line : test.lines) {
    if (auto* wait = std::get_if<WaitStep>(&line.step)) wait->within += fault.hitch_for;
  }
}

}  // namespace

std::vector<Fault> draw_faults(const ScriptTest& test, FaultKind kind, std::uint64_t seed,
                               const TimeInRun& time_in_run,
                               const std::map<std::size_t, PlayedControl>& played) {
  return FaultDrawer(test, seed, played).draw(kind, time_in_run);
}

ScriptTest with_faults(const ScriptTest& test, std::span<const std::size_t> kept,
                       std::span<const Fault> faults) {
  ScriptTest faulty{test.name, test.settings, {}, test.expectations, test.source};
  std::map<std::size_t, const Fault*> by_line;
  for (const Fault& fault : faults) {
    if (fault.replaces) {
      by_line[*fault.replaces] = &fault;
    } else {
      faulty.lines.insert(faulty.lines.end(), fault.lines.begin(), fault.lines.end());
    }
  }
  for (const std::size_t index : kept) {
    if (const auto fault = by_line.find(index); fault != by_line.end()) {
      const std::vector<TimedLine>& lines = fault->second->lines;
      faulty.lines.insert(faulty.lines.end(), lines.begin(), lines.end());
      continue;
    }
    TimedLine& line = faulty.lines.emplace_back(test.lines[index]);
    // A wait that counts from the line above begins no later than that line now does.
    if (is_wait(line) && by_line.contains(index - 1) && line.at == test.lines[index - 1].at) {
      for (const TimedLine& above : by_line[index - 1]->lines) {
        line.at.offset = std::min(line.at.offset, above.at.offset);
      }
    }
  }
  for (const Fault& fault : faults) {
    if (fault.hitch_for > Micros{0}) add_hitch(faulty, fault);
  }
  sort_lines(faulty.lines);
  return faulty;
}

}  // namespace retap::inline analyses
