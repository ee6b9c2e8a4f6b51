#pragma once

#include <gmock/gmock.h>

#include <string>

#include "filters/filter_chain.hpp"
#include "retap/bindings_file.hpp"

namespace retap::test {

using namespace std::chrono_literals;

/// The chain of the first binding, driven in plain numbers.
class Chain {
 public:
  explicit Chain(const Bindings& bindings) : filters(make(bindings.bindings.at(0))) {}

  /// `keys` are further lines of the binding.
  Chain(const std::string& type, const std::string& control, const std::string& filter_list,
        const std::string& keys = "")
      : Chain(parse_bindings("action.a.type = '" + type + "'\n[[bind]]\naction = 'a'\ncontrol = '" +
                                 control + "'\nfilters = [" + filter_list + "]\n" + keys,
                             "chain.toml")) {}

  Chain& move(Micros time, double x, double y = 0, double z = 0, double w = 0) {
    filters.apply(time, {Fixed::from_double(x), Fixed::from_double(y), Fixed::from_double(z),
                         Fixed::from_double(w)});
    return *this;
  }

  std::array<double, 3> at(Micros time) {
    filters.run_to(time);
    return plain(filters.position());
  }

  std::array<double, 3> moved_by(Micros time) {
    filters.run_to(time);
    return plain(filters.take_movement());
  }

  FilterChain filters;

 private:
  static FilterChain make(const Binding& binding) {
    const ControlRef& control = std::get<Direct>(binding.source).control;
    return {binding, control_type(control.parts[0]), control.count};
  }

  static std::array<double, 3> plain(const Axes& axes) {
    return {axes[0].to_double(), axes[1].to_double(), axes[2].to_double()};
  }
};

inline Chain stick(const std::string& filter_list, const std::string& keys = "") {
  return {"axis2", "pad.lstick", filter_list, keys};
}

inline Chain mouse(const std::string& filter_list) { return {"axis2", "mouse.move", filter_list}; }

inline double ratio(std::chrono::duration<double, std::micro> part, Micros whole) {
  return part / whole;
}

inline auto is(double x, double y = 0, double z = 0) { return testing::ElementsAre(x, y, z); }

inline auto is_near(double x, double y = 0, double z = 0, double tolerance = 0.001) {
  using testing::DoubleNear;
  return testing::ElementsAre(DoubleNear(x, tolerance), DoubleNear(y, tolerance),
                              DoubleNear(z, tolerance));
}

}  // namespace retap::test
