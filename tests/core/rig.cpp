#include "rig.hpp"

namespace retap::test {

Sample sample_of(Micros time, const std::string& control, double value) {
  const ControlRef named = parse_control(control).value();
  return {.time = time,
          .value = Fixed::from_double(value),
          .raw = static_cast<std::int32_t>(value * 100),
          .control = named.parts[0],
          .device = named.device};
}

}  // namespace retap::test
