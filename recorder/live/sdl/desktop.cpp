#include "live/sdl/desktop.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace retap {
namespace {

/// `space` for `key.space`.
std::string short_label(Control control) {
  const std::string name = control_name({device_kind(control)}, control);
  return name.substr(name.find('.') + 1);
}

}  // namespace

void SdlDesktop::list_devices() {
  keyboard();
  mouse();
}

std::uint16_t SdlDesktop::keyboard() {
  if (!keyboard_) keyboard_ = roster_->admit({.id = {DeviceKind::key}, .name = "Keyboard"}, "");
  return *keyboard_;
}

std::uint16_t SdlDesktop::mouse() {
  if (!mouse_) mouse_ = roster_->admit({.id = {DeviceKind::mouse}, .name = "Mouse"}, "");
  return *mouse_;
}

void SdlDesktop::handle(const SDL_Event& event, Micros time, std::vector<Record>& records) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      press_key(event.key, time, records);
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      click(event.button, time, records);
      break;
    case SDL_MOUSEMOTION:
      move(Control::mouse_movex, event.motion.xrel, time, records);
      move(Control::mouse_movey, event.motion.yrel, time, records);
      break;
    case SDL_MOUSEWHEEL: {
      const int sign = event.wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1 : 1;
      move(Control::mouse_wheelx, sign * event.wheel.x, time, records);
      move(Control::mouse_wheely, sign * event.wheel.y, time, records);
      break;
    }
    default:
      break;
  }
}

void SdlDesktop::put_blur_first(std::vector<Record>& records) const {
  if (records.empty() || records.back().kind != RecordKind::blur) return;
  const auto made_up = [&](const Record& record) {
    return record.time == records.back().time && record.kind == RecordKind::value &&
           record.value == 0 && roster_->header().channels[record.index].device == keyboard_;
  };
  const auto first_made_up = std::find_if_not(records.rbegin() + 1, records.rend(), made_up).base();
  std::rotate(first_made_up, records.end() - 1, records.end());
}

void SdlDesktop::press_key(const SDL_KeyboardEvent& event, Micros time,
                           std::vector<Record>& records) {
  const SDL_Scancode code = event.keysym.scancode;
  if (code == SDL_SCANCODE_UNKNOWN || code >= kKeys) return;
  const std::uint32_t channel = roster_->channel({.device = keyboard(),
                                                  .code = static_cast<std::uint32_t>(code),
                                                  .label = short_label(key_control(code)),
                                                  .control = key_control(code)});
  if (event.repeat != 0) {
    records.push_back({.time = time, .kind = RecordKind::repeat, .index = channel});
  } else {
    roster_->report(channel, event.state, time, records);
  }
}

void SdlDesktop::click(const SDL_MouseButtonEvent& event, Micros time,
                       std::vector<Record>& records) {
  const Control control = mouse_button(event.button);
  const bool named = control != Control::none;
  const std::uint32_t channel = roster_->channel(
      {.device = mouse(),
       .code = event.button,
       .label = named ? short_label(control) : fmt::format("button{}", event.button),
       .control = control});
  roster_->report(channel, event.state, time, records);
}

void SdlDesktop::move(Control axis, std::int32_t distance, Micros time,
                      std::vector<Record>& records) {
  if (distance == 0) return;
  const std::uint32_t channel = roster_->channel(
      {.device = mouse(),
       .type = ChannelType::relative,
       .code = static_cast<std::uint32_t>(axis) - static_cast<std::uint32_t>(Control::mouse_movex),
       .label = short_label(axis),
       .control = axis,
       .per_unit = 1});
  roster_->report(channel, distance, time, records);
}

}  // namespace retap
