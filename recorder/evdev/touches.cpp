#include "evdev/touches.hpp"

#include <utility>

#include "evdev/kernel_codes.hpp"

namespace retap::inline recorder {
namespace {

/// More than any screen has, so that a garbled log cannot fill the memory.
constexpr std::size_t kMostContacts = 256;

}  // namespace

void TouchTracker::add_event(EvdevCode code, std::int32_t value) {
  if (code.type == kEvSyn) return end_report(code.code);
  if (code == EvdevCode{kEvKey, kBtnTouch}) says_touch_ = value != 0;
  if (code.type != kEvAbs) return;
  many_ = many_ || code.code >= kAbsMtSlot;
  switch (code.code) {
    case kAbsX:
    case kAbsY:
      if (!many_) set_place(code.code - kAbsX, value);
      break;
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
      finger_.id = value;
      if (down_.contains(slot_)) slots_[slot_].id = value;
      break;
    case kAbsMtPositionX:
    case kAbsMtPositionY:
      finger_.placed = true;
      set_place(code.code - kAbsMtPositionX, value);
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
    if (finger.placed && (finger.pressing || !finger.lifted) && listing_.size() < kMostContacts) {
      listing_.push_back({finger.id.value_or(listed_), finger.place});
    }
    return;
  }
  if (lists_) {
    set_down(slot_, !listing_.empty());
  } else if (!has_ids_ && finger.sized) {
    set_down(slot_, finger.pressing || !finger.lifted);
  }
  if (code == kSynDropped) {
    down_.clear();
    listing_.clear();
    says_touch_.reset();
  }
  listed_ = 0;
  list_ = std::exchange(listing_, {});
}

void TouchTracker::set_place(int axis, std::int32_t value) {
  finger_.place.at(axis) = value;
  if (slots_.size() < kMostContacts || slots_.contains(slot_)) slots_[slot_].place.at(axis) = value;
}

std::vector<Contact> TouchTracker::contacts() const {
  if (!says_touch_.value_or(true)) return {};
  if (lists_) return list_;
  std::vector<Contact> contacts;
  const bool has_only_button = says_touch() && !has_ids_ && down_.empty();
  for (const std::int32_t slot : has_only_button ? std::set{slot_} : down_) {
    const auto found = slots_.find(slot);
    Contact& contact = contacts.emplace_back(found != slots_.end() ? found->second : Contact{});
    contact.id += std::int64_t{slot} << 32;
  }
  return contacts;
}

void TouchTracker::set_down(std::int32_t slot, bool down) {
  if (down && down_.empty()) first_slot_ = slot;
  if (down && down_.size() < kMostContacts) down_.insert(slot);
  if (down) return;
  // A finger that lifts from a slot where none is down is the one whose slot was never named.
  if (!down_.contains(slot)) slot = assumed_slot_.value_or(slot);
  if (slot == assumed_slot_) assumed_slot_.reset();
  down_.erase(slot);
}

}  // namespace retap::inline recorder
