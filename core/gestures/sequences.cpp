#include "gestures/sequences.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "gestures/modifiers.hpp"

namespace retap {
namespace {

/// Whether the press is of one of the sequence's controls, but as another binding reads it: at
/// another threshold, say, or as one button of a d-pad. That is no step, and no other button
/// either.
bool is_other_reading(const Press& press, const Route& route, const Layout& layout) {
  const auto same_button = [&](const Member& member) { return member.button == press.button; };
  const auto same_control = [&](const Member& member) {
    return layout.overlap(member.control, press.control) ||
           has_side(member.control, press.control.parts[0]);
  };
  return std::ranges::none_of(route.members, same_button) &&
         std::ranges::any_of(route.members, same_control);
}

bool is_direction(const ControlRef& control) {
  const Control part = control.parts[0];
  if (control.sector) return !is_notch(control);
  return (part >= Control::pad_dpup && part <= Control::pad_dpright) ||
         (part >= Control::first_joy_hat && part < nth(Control::first_joy_hat, kJoyHats * 4));
}

/// The direction that counts as the sequence's first step while it is held, if it has one.
ButtonId leading_direction(RouteId route, const Layout& layout) {
  const std::vector<std::vector<ButtonId>>& steps = layout.routes[route].steps;
  const ButtonId first = steps.front().front();
  // Forward, forward is a double tap, and walking is no tap.
  const bool leads = steps.size() > 1 && steps.front().size() == 1 && !among(steps[1], first) &&
                     is_direction(layout.buttons[first].control) &&
                     layout.source<Sequence>(route).steps.front().hold == Micros{};
  return leads ? first : kNoId;
}

}  // namespace

void Sequences::extend(const Layout& layout) {
  steps_.resize(layout.routes.size());
  for (const RouteId route : layout.sequences) {
    steps_[route].resize(layout.routes[route].steps.size());
  }
}

Micros Sequences::charged_at(RouteId route, std::size_t index, const Layout& layout) const {
  const std::optional<Attempt>& attempt = steps_[route][index].attempt;
  if (!attempt || attempt->buttons_down < layout.routes[route].steps[index].size()) return kNever;
  return attempt->progress.latest + layout.source<Sequence>(route).steps[index].hold;
}

std::optional<Sequences::Progress> Sequences::progress_at(RouteId route, std::size_t index,
                                                          const GestureView& view) const {
  const Step& step = steps_[route][index];
  if (const ButtonId held = index == 0 ? leading_direction(route, view.layout) : kNoId;
      held != kNoId && view.buttons[held].holders != 0) {
    const PressSerial serial = view.buttons[held].press.serial;
    return Progress{view.now, view.now, serial, serial};
  }
  if (view.now < charged_at(route, index, view.layout)) return step.matched;
  // A charge's time is its end, so holding it for longer never makes a sequence too slow.
  Progress charged = step.attempt->progress;
  charged.latest = view.now;
  if (index == 0) charged.began = view.now;
  return charged;
}

void Sequences::press_step(RouteId route, std::size_t index, const Press& press,
                           const GestureView& view) {
  const Sequence& sequence = view.layout.source<Sequence>(route);
  Step& step = steps_[route][index];
  if (!step.attempt || view.now >= step.attempt->opened + kDefaultChordWindow) {
    step.attempt.reset();
    const std::optional<Progress> before = index == 0 ? Progress{view.now, view.now, press.serial}
                                                      : progress_at(route, index - 1, view);
    if (!before || view.now - before->latest >= sequence.gap.value_or(kNever)) return;
    step.attempt = {*before, view.now, press.serial};
  }

  Attempt& attempt = *step.attempt;
  attempt.progress.latest = view.now;
  attempt.progress.last_press = press.serial;
  ++attempt.buttons_down;
  if (view.now - attempt.progress.began >= sequence.within.value_or(kNever)) {
    step.attempt.reset();
  } else if (charged_at(route, index, view.layout) == view.now) {
    step.matched = attempt.progress;
    step.attempt.reset();
  }
}

void Sequences::press(RouteId route, const Press& press, const GestureView& view) {
  const Route& sequence = view.layout.routes[route];
  const bool allowed = modifiers_allow(route, press, view);
  const bool breaks = !press.control.sector && !view.layout.source<Sequence>(route).loose &&
                      !is_other_reading(press, sequence, view.layout);
  // From the last step back, so that one press is never two steps.
  for (std::size_t index = sequence.steps.size(); index-- > 0;) {
    Step& step = steps_[route][index];
    if (breaks) step.matched.reset();
    if (allowed && among(sequence.steps[index], press.button)) {
      press_step(route, index, press, view);
    } else if (breaks && charged_at(route, index, view.layout) == kNever) {
      step.attempt.reset();
    }
  }
}

RouteId Sequences::press(const Press& press, const GestureView& view) {
  for (const RouteId route : view.layout.sequences) {
    steps_[route].back().matched.reset();
    if (view.contexts.live(route)) this->press(route, press, view);
  }
  return longest_complete(view);
}

void Sequences::release(ButtonId button, const GestureView& view) {
  // A sector is left before the next is entered, so its time is its end. A button can stay down.
  const bool is_sector = view.layout.buttons[button].control.sector.has_value();
  for (const RouteId route : view.layout.buttons[button].routes) {
    if (is_sector && !steps_[route].empty() && leading_direction(route, view.layout) == button &&
        view.contexts.live(route) && has_modifiers_down(route, kAnyPress, view)) {
      steps_[route].front().matched = progress_at(route, 0, view);
    }
    for (std::size_t index = 0; index < steps_[route].size(); ++index) {
      Step& step = steps_[route][index];
      if (step.attempt && among(view.layout.routes[route].steps[index], button) &&
          view.buttons[button].press.serial >= step.attempt->opened_by) {
        step.matched = progress_at(route, index, view);
        step.attempt.reset();
      }
    }
  }
}

RouteId Sequences::run_timers(const GestureView& view) {
  for (const RouteId route : view.layout.sequences) {
    Step& last = steps_[route].back();
    last.matched.reset();
    if (view.now < charged_at(route, steps_[route].size() - 1, view.layout)) continue;
    last.matched = last.attempt->progress;
    last.attempt.reset();
  }
  return longest_complete(view);
}

Micros Sequences::next_timer(const Layout& layout) const {
  Micros next = kNever;
  for (const RouteId route : layout.sequences) {
    next = std::min(next, charged_at(route, steps_[route].size() - 1, layout));
  }
  return next;
}

RouteId Sequences::longest_complete(const GestureView& view) const {
  const auto size = [&](RouteId route) {
    return std::pair{steps_[route].size(), view.layout.routes[route].members.size()};
  };
  RouteId longest = kNoId;
  view.contexts.for_each_by_priority(view.layout, view.layout.sequences, [&](RouteId route) {
    if (complete(route) && (longest == kNoId || size(route) > size(longest))) longest = route;
  });
  return longest;
}

void Sequences::use_up(RouteId route, const Layout& layout) {
  assert(complete(route));
  const Progress match = *steps_[route].back().matched;
  const auto in_match = [&](const std::vector<ButtonId>& buttons) {
    return std::ranges::any_of(layout.routes[route].members,
                               [&](const Member& member) { return among(buttons, member.button); });
  };
  for (const RouteId other : layout.sequences) {
    bool shares = false;
    for (std::size_t index = 0; index < steps_[other].size(); ++index) {
      shares = shares || in_match(layout.routes[other].steps[index]);
      const auto used = [&](const Progress& progress) {
        return shares && progress.last_press >= match.first_press;
      };
      Step& step = steps_[other][index];
      if (step.matched && used(*step.matched)) step.matched.reset();
      if (step.attempt && used(step.attempt->progress)) step.attempt.reset();
    }
  }
}

void Sequences::forget(RouteId route) { std::ranges::fill(steps_[route], Step{}); }

void Sequences::transfer(RouteId from, RouteId to) {
  assert(steps_[from].size() == steps_[to].size());  // so that the copy does not allocate
  steps_[to] = steps_[from];
}

}  // namespace retap
