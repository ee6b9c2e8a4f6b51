#include "games/sdl_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "model/scale.hpp"

namespace retap::inline games {
namespace {

struct KnownJoysticks {
  int kind;  ///< an `SDL_JoystickType`
  std::string_view ids;
};

// SDL tells these by their ids alone, but not for a virtual joystick. They are those of SDL 2.26.
constexpr std::array<KnownJoysticks, 4> kKnownJoysticks{{
    {2,  // wheels
     "046d:c294 046d:c295 046d:c298 046d:c299 046d:c29a 046d:c29b 046d:c24f 046d:c260 046d:c261 "
     "046d:c262 046d:c26e 046d:ca03 044f:b65d 044f:b66d 044f:b677 044f:b696 044f:b66e 044f:b66f "
     "044f:b65e 044f:b664 044f:b669"},
    {3,  // arcade sticks
     "0079:181a 0079:181b 0c12:0ef6 0e6f:0109 0f0d:0016 0f0d:001b 0f0d:0063 0f0d:006a 0f0d:0078 "
     "0f0d:008a 0f0d:008c 0f0d:00aa 0f0d:00ed 0f0d:011c 0f0d:011e 0f0d:0184 1532:0a00 1bad:f03d "
     "1bad:f502 1bad:f504 1bad:f506 20d6:a715 24c6:5000 24c6:5501 24c6:550e 2c22:2300 2c22:2302 "
     "2c22:2303 2c22:2500 2c22:2502 2c22:2503"},
    {4, "044f:0402 0738:2221 044f:b10a 046d:c215 231d:0126 231d:0127"},  // flight sticks
    {9, "044f:0404 0738:a221"},                                          // throttles
}};

/// One more than the highest of the `count` controls from `first` that it has a channel for.
int controls_used(const TakeDevice& known, Control first, int count) {
  int used = 0;
  for (const Channel& channel : known.channels) {
    const int index = static_cast<int>(channel.control) - static_cast<int>(first);
    if (index >= 0 && index < count) used = std::max(used, index + 1);
  }
  return used;
}

/// A control that text merely uses has a channel with no label, and says nothing of the others.
bool declares(const TakeDevice& known, ChannelType type) {
  return std::ranges::any_of(known.channels, [type](const Channel& channel) {
    // A kernel's button gets its channel only when it is pressed.
    const bool comes_late = channel.label.starts_with("BTN_") ||
                            channel.label.starts_with("KEY_") || channel.label.starts_with("0x");
    return channel.type == type && !channel.label.empty() && !comes_late;
  });
}

bool has_fingers(const TakeDevice& known) {
  return std::ranges::any_of(known.channels, is_finger, &Channel::control);
}

/// What its ids and channels show, for the device's own profile to add to.
std::string implied_profile(const TakeDevice& known) {
  const Device& device = known.device;
  std::string profile;
  for (const auto& [kind, ids] : kKnownJoysticks) {
    if (ids.find(vendor_and_product(device)) != std::string_view::npos)
      profile += fmt::format("kind:{},", kind);
  }
  if (device.id.kind == DeviceKind::pad) {
    // The touchpad of a pad that is plugged in comes a moment after it.
    const bool has_none = !device.name.empty() && device.there_from_start && !has_fingers(known);
    return has_none ? profile + "fingers:0," : profile;
  }
  if (declares(known, ChannelType::absolute)) {
    profile +=
        fmt::format("axes:{},hats:{},", controls_used(known, Control::first_joy_axis, kJoyAxes),
                    (controls_used(known, Control::first_joy_hat, 4 * kJoyHats) + 3) / 4);
  }
  if (declares(known, ChannelType::button)) {
    profile +=
        fmt::format("buttons:{},", controls_used(known, Control::first_joy_button, kJoyButtons));
  }
  return profile;
}

Json joystick_answer(const TakeDevice& known) {
  const Device& device = known.device;
  Json rests = Json::object();
  for (const Channel& channel : known.channels) {
    const Fixed rest = normalise(channel, channel.rest);
    if (control_type(channel.control) == ControlType::absolute && rest != Fixed{})
      rests[control_name(device.id, channel.control)] = rest.millionths;
  }
  return {{"name", device.name},       {"bus", device.bus},
          {"vendor", device.vendor},   {"product", device.product},
          {"version", device.version}, {"profile", implied_profile(known) + device.profile},
          {"rests", std::move(rests)}};
}

Json device_answer(DeviceId id, const RunSession& session) {
  const std::optional<TakeDevice> known = session.describe(id);
  if (id.kind == DeviceKind::pad || id.kind == DeviceKind::joy)
    return known ? joystick_answer(*known) : Json::object();
  // A screen's first finger also reads as the mouse of the same number, unless there is a real one.
  const std::optional<TakeDevice> pointer = id.kind == DeviceKind::mouse && !known
                                                ? session.describe({DeviceKind::pointer, id.number})
                                                : known;
  const auto repeats_finger = [](const Channel& channel) {
    return channel.control == Control::first_finger && !channel.label.empty();
  };
  if (!pointer || std::ranges::none_of(pointer->channels, repeats_finger)) return Json::object();
  return {{"name", pointer->device.name}, {"is_screen", true}};
}

}  // namespace

void SdlInput::add_to_setup(Json& setup) const {
  setup["caps_lock"] = keymap_.has_caps_lock();
  setup["num_lock"] = keymap_.has_num_lock();
  Json layouts = Json::array();
  for (const std::vector<Keymap::Key>& keys : keymap_.layouts()) {
    Json numbers = Json::array();
    for (const Keymap::Key& key : keys) {
      numbers.push_back(key.scancode);
      for (const std::uint32_t keysym : key.keysyms) numbers.push_back(keysym);
      for (const char32_t character : key.characters) numbers.push_back(std::uint32_t{character});
    }
    layouts.push_back(std::move(numbers));
  }
  setup["layouts"] = std::move(layouts);
}

Json SdlInput::answer(const GameMessage& message, const RunSession& session) {
  if (message.kind() == "describe") {
    const std::optional<DeviceId> device = parse_device(message.text("device"));
    if (!device) message.reject("expected a device, such as pad2");
    Json answer = device_answer(*device, session);
    answer["kind"] = "device";
    return answer;
  }
  if (message.kind() != "key") return nullptr;
  const auto scancode =
      static_cast<int>(std::clamp<std::int64_t>(message.integer("scancode"), 0, kKeys - 1));
  Keymap::Typed typed;
  if (message.flag("down")) {
    typed = keymap_.press(scancode, message.flag("repeat"));
  } else {
    keymap_.release(scancode);
  }
  return {{"kind", "typed"},
          {"text", typed.text},
          {"composing", typed.is_composing},
          {"code", Keymap::x_keycode(scancode)},
          {"layout", keymap_.active_layout()}};
}

}  // namespace retap::inline games
