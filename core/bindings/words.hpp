#pragma once

#include <array>
#include <string>
#include <string_view>

#include "retap/bindings.hpp"

// How a bindings file spells each choice, in the order of its enum or variant.
namespace retap {

template <std::size_t Size>
using ChoiceWords = std::array<std::string_view, Size>;

constexpr ChoiceWords<4> words_for(ActionType /*tag*/) {
  return {"button", "axis", "axis2", "axis3"};
}
constexpr ChoiceWords<4> words_for(ChordPolicy /*tag*/) {
  return {"delay", "additive", "release", "override"};
}
constexpr ChoiceWords<5> words_for(Opposite /*tag*/) {
  return {"neutral", "last", "first", "positive", "negative"};
}
constexpr ChoiceWords<2> words_for(Shape /*tag*/) { return {"radial", "axial"}; }
constexpr ChoiceWords<2> words_for(Rounding /*tag*/) { return {"nearest", "truncate"}; }
constexpr ChoiceWords<4> words_for(PointerOutput /*tag*/) {
  return {"position", "roll", "distance", "position_and_distance"};
}

template <typename Enum>
std::string word_for(Enum choice) {
  return std::string(words_for(choice).at(static_cast<std::size_t>(choice)));
}

/// A pin's table always has the number: `joy1`.
inline std::string pin_key(DeviceId device) {
  return device_name({device.kind}) + std::to_string(device.number);
}

inline constexpr ChoiceWords<std::variant_size_v<Filter>> kFilterKinds{
    "deadzone", "clamp",   "quantize", "scale",    "invert", "curve",
    "lowpass",  "average", "settle",   "snapback", "tilt",   "ir_pointer"};

/// The key that marks each kind of source.
inline constexpr ChoiceWords<std::variant_size_v<Source>> kSourceKeys{
    "control", "hold", "tap", "taps", "rotation", "chord", "sequence", "composite"};

}  // namespace retap
