#pragma once

#include <array>
#include <string_view>

namespace retap::fuzz {

/// Each gives any bytes to one parser, and tells whether it accepted them. It throws if the parser
/// fails in any way but a refusal, or accepts what the rest of retap cannot take.
bool read_take(std::string_view bytes);
bool read_text(std::string_view bytes);
bool read_script(std::string_view bytes);
bool read_evemu(std::string_view bytes);
bool read_evtest(std::string_view bytes);
bool read_libinput(std::string_view bytes);
bool read_getevent(std::string_view bytes);
/// A map, a line `---`, and a table.
bool read_csv(std::string_view bytes);
/// The lines that a game sends.
bool read_protocol(std::string_view bytes);

struct Target {
  std::string_view name;  ///< also that of its folder in `corpus`
  bool (*read)(std::string_view bytes);
};

inline constexpr std::array kTargets{
    Target{"take", read_take},         Target{"text", read_text},
    Target{"script", read_script},     Target{"evemu", read_evemu},
    Target{"evtest", read_evtest},     Target{"libinput", read_libinput},
    Target{"getevent", read_getevent}, Target{"csv", read_csv},
    Target{"protocol", read_protocol}};

}  // namespace retap::fuzz
