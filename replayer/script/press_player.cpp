#include "script/press_player.hpp"

#include <algorithm>

#include "model/scale.hpp"
#include "script/action_gestures.hpp"
#include "script/format_script.hpp"

namespace retap::inline script {
namespace {

constexpr Micros kReportTick{1000};

/// A pointer's axis ends at 1. To the preloaded library, this value and those above it are the
/// pixels from 0, since only it knows the window's size and where the game has put its cursor.
constexpr std::int64_t kFirstPixel = 2;

}  // namespace

void PressPlayer::start(std::size_t line, Micros time) {
  const auto* press = std::get_if<PressStep>(&test_.lines[line].step);
  if (press != nullptr && press->until && press->until->anchor.frame)
    until_frames_.try_emplace(*press->until->anchor.frame, frame_.time);
  schedule(time, {press != nullptr ? JobKind::tap : JobKind::glide, line});
}

void PressPlayer::schedule(Micros time, Job job) {
  const std::size_t turn = job.kind == JobKind::release ? 0 : job.line + 1;
  jobs_.emplace(std::pair(std::min(time, kNever), turn), std::move(job));
}

void PressPlayer::schedule_after(Micros time, Delay delay, Job job) {
  job.frames_first = delay.in_frames ? delay.amount : 0;
  schedule(time + Micros{delay.in_frames ? 0 : delay.amount}, std::move(job));
}

const Cue* PressPlayer::peek(std::size_t& line) {
  if (!ready_.empty()) {
    line = ready_line_;
    return &ready_.front();
  }
  if (jobs_.empty()) return nullptr;
  std::tie(pause_.sample.time, line) = jobs_.begin()->first;
  return &pause_;
}

void PressPlayer::pop() {
  if (!ready_.empty()) return ready_.pop_front();
  auto due = jobs_.extract(jobs_.begin());
  ready_line_ = due.key().second;
  blame(test_.lines[due.mapped().line].source.place,
        [&] { run(due.key().first, std::move(due.mapped())); });
}

void PressPlayer::on_frame_begin(const Frame& frame, const Input& core) {
  // Input may come after a frame has begun, in a game that sleeps. Frames can differ in that.
  const Micros longest_sleep = std::max(last_end_ - frame_.time, Micros{0});
  core_ = &core;
  frame_ = frame;
  if (const auto named = until_frames_.find(frame.index); named != until_frames_.end())
    named->second = frame.time;
  while (!deferred_.empty() && deferred_.begin()->first <= frame.index) {
    auto [before_frame, job] = std::move(deferred_.extract(deferred_.begin()).mapped());
    const Micros time = frame.time - std::max(before_frame, -longest_sleep);
    schedule(std::max(time, last_end_ + Micros{1}), std::move(job));
  }
}

void PressPlayer::run(Micros time, Job job) {
  if (const std::int64_t frames = std::exchange(job.frames_first, 0); frames > 0) {
    deferred_.emplace(frame_.index + frames, Deferred{frame_.time - time, std::move(job)});
    return;
  }
  if (job.kind == JobKind::tap) return begin_tap(time, job);
  if (job.kind == JobKind::glide) return glide(time, job);
  for (const InputStep& step : job.steps) play(time, step);
  if (job.kind == JobKind::release) end_tap(time, job.line);
}

bool PressPlayer::is_over(const PressStep& press, Micros time) const {
  if (!press.until) return false;
  const auto& [offset, anchor] = *press.until;
  if (anchor.empty()) return time >= offset;
  if (has_ended_) return true;
  if (!anchor.frame) {
    const Micros until = waits_.time_of(*press.until);
    return until == kNever ? !waits_.pending() : time >= until;
  }
  return frame_.index >= *anchor.frame &&
         (offset == Micros{0} || time >= until_frames_.at(*anchor.frame) + offset);
}

Gesture PressPlayer::gesture(const PressStep& press, const Job& job) const {
  if (const auto* control = std::get_if<ControlRef>(&press.target)) return gesture_of(*control);
  if (const auto* typed = std::get_if<TypedText>(&press.target)) {
    const char character = typed->text[job.number];
    return test_.settings.game.kind->has_keymap ? gesture_of(character, Keymap(settings_))
                                                : gesture_of(character);
  }
  const auto& action = std::get<ActionName>(press.target);
  return core_ != nullptr ? gesture_of(action, *core_) : gesture_of(action, Input(*bindings_));
}

void PressPlayer::begin_tap(Micros time, const Job& job) {
  const auto& press = std::get<PressStep>(test_.lines[job.line].step);
  if (job.number > 0 && is_over(press, time)) return;
  if (const auto last = tapping_.find(job.line); last != tapping_.end()) {
    last->second = job;
    return;
  }
  if (press.pixel) {
    glide_.reset();
    point_at(time, *press.pixel);
  }
  if (press.verb == InputVerb::release) return release(time, job.line, press);

  Gesture hands = gesture(press, job);
  for (const auto& [after, step] : hands.steps)
    after == Micros{0} ? play(time, step)
                       : schedule(time + after, {JobKind::step, job.line, 0, {step}});
  const Micros down = time + hands.last_press();
  if (press.verb == InputVerb::press) {
    if (!std::holds_alternative<ActionName>(press.target)) return;
    Held& held = held_[format_target(press)];
    held.since = down;
    for (const InputStep& step : hands.releases) {
      if (std::ranges::count(held.releases, step) == 0) held.releases.push_back(step);
    }
    return;
  }

  tapping_.try_emplace(job.line);
  Job end{JobKind::release, job.line, 0, std::move(hands.releases)};
  const Micros hold =
      press.hold.in_frames ? hands.charge : hands.hold_for(Micros{press.hold.amount});
  end.frames_first = press.hold.in_frames ? press.hold.amount : 0;
  // A release comes first at its instant, but not before its own press.
  jobs_.emplace(std::pair(down + hold, hold == Micros{0} ? job.line + 1 : 0), std::move(end));
  if (job.number + 1 < count_taps(press, test_.lines[job.line].at).value_or(INT64_MAX) &&
      (press.every.in_frames || !is_over(press, time + Micros{press.every.amount}))) {
    schedule_after(time, press.every, {JobKind::tap, job.line, job.number + 1});
  }
}

void PressPlayer::end_tap(Micros time, std::size_t line) {
  auto tap = tapping_.extract(line);
  if (tap && tap.mapped()) schedule(time + kReportTick, std::move(*tap.mapped()));
}

void PressPlayer::release(Micros time, std::size_t line, const PressStep& press) {
  auto held = held_.extract(format_target(press));
  const Job job{JobKind::step, line};
  std::vector<InputStep> steps = held ? held.mapped().releases : gesture(press, job).releases;
  // A gesture is played to its end first.
  schedule(std::max(time, held ? held.mapped().since : time), {JobKind::step, line, 0, steps});
}

void PressPlayer::glide(Micros time, const Job& job) {
  if (job.number == 0) glide_ = {job.line, mouse_};
  if (!glide_ || glide_->line != job.line) return;  // a later move has taken over
  const auto& [to, duration] = std::get<PointStep>(test_.lines[job.line].step);
  const Micros elapsed = std::min(job.number * kReportTick, duration);
  if (elapsed == duration) return point_at(time, to);
  const auto between = [&](std::int32_t from, std::int32_t goal) {
    return from + static_cast<std::int32_t>(
                      divide_rounded((goal - from) * elapsed.count(), duration.count()));
  };
  const Pixel next{between(glide_->from.x, to.x), between(glide_->from.y, to.y)};
  if (next.x != mouse_.x || next.y != mouse_.y) point_at(time, next);
  schedule(time + std::min(kReportTick, duration - elapsed),
           {JobKind::glide, job.line, job.number + 1});
}

void PressPlayer::point_at(Micros time, Pixel pixel) {
  if (test_.settings.game.kind->has_pictures) {
    for (const auto& [control, place] :
         {std::pair(Control::pointer_x, pixel.x), std::pair(Control::pointer_y, pixel.y)}) {
      ready_.push_back({{.time = time,
                         .value = Fixed::from_int(kFirstPixel + place),
                         .raw = place,
                         .control = control,
                         .device = {DeviceKind::pointer}}});
    }
    mouse_ = pixel;
  } else if (pixel.x != mouse_.x || pixel.y != mouse_.y) {
    play(time, {InputVerb::move_by,
                {{DeviceKind::mouse}, {Control::mouse_movex, Control::mouse_movey}, 2},
                {Fixed::from_int(pixel.x - mouse_.x), Fixed::from_int(pixel.y - mouse_.y)}});
  }
}

void PressPlayer::play(Micros time, const InputStep& step) {
  for (steps_.add(time, step); steps_.peek() != nullptr; steps_.pop()) {
    ready_.push_back({*steps_.peek()});
    follow(ready_.back().sample);
  }
}

void PressPlayer::follow(const Sample& sample) {
  if (sample.control != Control::mouse_movex && sample.control != Control::mouse_movey) return;
  constexpr std::int64_t kFarthest = 1'000'000'000;
  std::int32_t& place = sample.control == Control::mouse_movex ? mouse_.x : mouse_.y;
  place = static_cast<std::int32_t>(
      std::clamp(place + sample.value.millionths / Fixed::kOne, -kFarthest, kFarthest));
}

}  // namespace retap::inline script
