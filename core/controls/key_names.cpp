#include "controls/key_names.hpp"

#include <algorithm>
#include <array>

#include "retap/control.hpp"

namespace retap {
namespace {

/// Names for consecutive scancodes.
struct KeyRun {
  int first_scancode;
  std::string_view names;
};

// SDL's names. Where it has none, or uses one twice, the name is from its SDL_SCANCODE_ constant.
constexpr std::array<KeyRun, 5> kKeyRuns{{
    {4,
     "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 return "
     "escape backspace tab space - = [ ] \\ # ; ' ` , . / capslock f1 f2 f3 f4 f5 f6 f7 f8 "
     "f9 f10 f11 f12 printscreen scrolllock pause insert home pageup delete end pagedown "
     "right left down up numlock keypad_/ keypad_* keypad_- keypad_+ keypad_enter keypad_1 "
     "keypad_2 keypad_3 keypad_4 keypad_5 keypad_6 keypad_7 keypad_8 keypad_9 keypad_0 "
     "keypad_. nonusbackslash application power keypad_= f13 f14 f15 f16 f17 f18 f19 f20 "
     "f21 f22 f23 f24 execute help menu select stop again undo cut copy paste find mute "
     "volumeup volumedown"},
    {133,
     "keypad_, keypad_=_(as400) international1 international2 international3 "
     "international4 international5 international6 international7 international8 "
     "international9 lang1 lang2 lang3 lang4 lang5 lang6 lang7 lang8 lang9 alterase sysreq "
     "cancel clear prior return2 separator out oper clear_/_again crsel exsel"},
    {176,
     "keypad_00 keypad_000 thousandsseparator decimalseparator currencyunit "
     "currencysubunit keypad_( keypad_) keypad_{ keypad_} keypad_tab keypad_backspace "
     "keypad_a keypad_b keypad_c keypad_d keypad_e keypad_f keypad_xor keypad_^ keypad_% "
     "keypad_< keypad_> keypad_& keypad_&& keypad_| keypad_|| keypad_: keypad_# "
     "keypad_space keypad_@ keypad_! keypad_memstore keypad_memrecall keypad_memclear "
     "keypad_memadd keypad_memsubtract keypad_memmultiply keypad_memdivide keypad_+/- "
     "keypad_clear keypad_clearentry keypad_binary keypad_octal keypad_decimal "
     "keypad_hexadecimal"},
    {224, "left_ctrl left_shift left_alt left_gui right_ctrl right_shift right_alt right_gui"},
    {257,
     "modeswitch audionext audioprev audiostop audioplay audiomute mediaselect www mail "
     "calculator computer ac_search ac_home ac_back ac_forward ac_stop ac_refresh "
     "ac_bookmarks brightnessdown brightnessup displayswitch kbdillumtoggle kbdillumdown "
     "kbdillumup eject sleep app1 app2 audiorewind audiofastforward softleft softright "
     "call endcall"},
}};

constexpr std::array<std::string_view, kKeys> names_by_scancode() {
  std::array<std::string_view, kKeys> names{};
  for (auto [scancode, rest] : kKeyRuns) {
    while (!rest.empty()) {
      const std::size_t size = std::min(rest.find(' '), rest.size());
      names[scancode++] = rest.substr(0, size);
      rest.remove_prefix(std::min(size + 1, rest.size()));
    }
  }
  return names;
}

constexpr std::array<std::string_view, kKeys> kKeyNames = names_by_scancode();

constexpr std::array<KeyAlias, 22> kKeyAliases{
    {{"minus", 45},         {"equals", 46},          {"leftbracket", 47},   {"rightbracket", 48},
     {"backslash", 49},     {"nonushash", 50},       {"semicolon", 51},     {"apostrophe", 52},
     {"grave", 53},         {"comma", 54},           {"period", 55},        {"slash", 56},
     {"keypad_divide", 84}, {"keypad_multiply", 85}, {"keypad_minus", 86},  {"keypad_plus", 87},
     {"keypad_period", 99}, {"keypad_equals", 103},  {"keypad_comma", 133}, {"keypad_colon", 203},
     {"keypad_hash", 204},  {"keypad_at", 206}}};

}  // namespace

std::string_view key_name(int scancode) { return kKeyNames[scancode]; }

std::span<const KeyAlias> key_aliases() { return kKeyAliases; }

}  // namespace retap
