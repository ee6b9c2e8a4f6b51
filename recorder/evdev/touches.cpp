#include "evdev/touches.hpp"

#include <utility>

#include "evdev/kernel_codes.hpp"

namespace retap::inline recorder {

void TouchTracker::add_event(EvdevCode code, std::int32_t value) {
  if (code.type == kEvSyn) return end_report(code.code);
  if (code.type != kEvAbs) return;
  many_ = many_ || code.code >= kAbsMtSlot;
  switch (code.code) {
    case kAbsPressure:
      if (!many_) set_down(0, value > 0);
      break;
    case kAbsMtSlot:
      if (!std::exchange(slot_was_named_, true) && touching()) assumed_slot_ = slot_;
      slot_ = value;
      break;
    case kAbsMtTrackingId:
      has_ids_ = true;
      if (!lists_) set_down(slot_, value >= 0);
      finger_.lifted = finger_.lifted || value < 0;
      break;
    case kAbsMtPositionX:
    case kAbsMtPositionY:
      finger_.placed = true;
      break;
    // Many drivers of protocol A list a finger once more as it lifts, with no size or no pressure.
    case kAbsMtPressure:
      finger_.pressing = value > 0;
      [[fallthrough]];
    case kAbsMtTouchMajor:
      finger_.sized = true;
      finger_.lifted = finger_.lifted || value == 0;
      break;
    default:
      break;
  }
}

void TouchTracker::end_report(std::uint16_t code) {
  const Finger finger = std::exchange(finger_, {});
  if (code == kSynMtReport) {
    lists_ = true;
    ++listed_;
    any_listed_down_ = any_listed_down_ || (finger.placed && (finger.pressing || !finger.lifted));
    return;
  }
  if (lists_) {
    set_down(slot_, any_listed_down_);
  } else if (!has_ids_ && finger.sized) {
    set_down(slot_, finger.pressing || !finger.lifted);
  }
  if (code == kSynDropped) down_.clear();
  listed_ = 0;
  any_listed_down_ = false;
}

void TouchTracker::set_down(std::int32_t slot, bool down) {
  // More than any screen has, so that a garbled log cannot fill the memory.
  constexpr std::size_t kMostFingers = 256;
  if (down && down_.empty()) first_slot_ = slot;
  if (down && down_.size() < kMostFingers) down_.insert(slot);
  if (down) return;
  // A finger that lifts from a slot where none is down is the one whose slot was never named.
  if (!down_.contains(slot)) slot = assumed_slot_.value_or(slot);
  if (slot == assumed_slot_) assumed_slot_.reset();
  down_.erase(slot);
}

}  // namespace retap::inline recorder
