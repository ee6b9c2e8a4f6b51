#pragma once

#include <map>
#include <string>
#include <utility>

#include "base/json.hpp"
#include "html/curves.hpp"
#include "retap/bindings.hpp"
#include "retap/sample.hpp"

namespace retap {

/// The devices' axes as they came, before any sampler or filter.
class RawAxes {
 public:
  explicit RawAxes(const Interest& interest) : curves_(interest) {}

  void add(const Sample& sample);

  /// Pairs each stick or axis that moved with the values, among `filtered`, that it is bound to.
  [[nodiscard]] Json pairs(const Bindings& bindings, const Curves& filtered) const;
  [[nodiscard]] Json finish() { return curves_.finish(); }

 private:
  struct Axis {
    std::string name;
    double position = 0;
  };

  [[nodiscard]] bool has_moved(const ControlRef& control) const;

  Curves curves_;
  std::map<std::pair<DeviceId, Control>, Axis> axes_;
};

}  // namespace retap
