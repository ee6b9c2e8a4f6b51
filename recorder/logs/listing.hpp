#pragma once

#include <optional>
#include <string_view>

#include "evdev/description.hpp"

namespace retap {

/// Reads the list of a device's abilities that evtest prints, and that evemu and libinput repeat in
/// comments: `Event type 3 (EV_ABS)`, `Event code 0 (ABS_X)`, `Value -938`…
class Listing {
 public:
  /// Whether `read` would take the line.
  [[nodiscard]] bool continues_with(std::string_view line) const;

  /// Whether the line was part of such a list.
  bool read(std::string_view line, EvdevDescription& device);

 private:
  bool read_code(std::string_view line, EvdevDescription& device);
  bool read_axis_field(std::string_view line, EvdevDescription& device) const;

  std::optional<std::uint16_t> type_;
  std::optional<std::uint16_t> axis_;
};

}  // namespace retap
