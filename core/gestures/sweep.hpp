#pragma once

#include <optional>

#include "layout/bounded_list.hpp"
#include "retap/bindings.hpp"

namespace retap {

/// Follows a stick round its gate, for one rotation binding.
class Sweep {
 public:
  Sweep() = default;
  explicit Sweep(const Rotation& rotation);

  /// The stick, pushed out, is now here. Whether that completes the rotation, which then counts
  /// anew.
  bool move(Fixed x, Fixed y, Micros now);
  void forget();
  /// Takes up where the other has got to, if both follow the same rotation.
  void continue_from(const Sweep& other);

 private:
  /// A place that the stick has left, and has not been behind since.
  struct Mark {
    Fixed swept;
    Micros left{};
  };

  void mark(Micros now);

  Fixed goal_;
  bool clockwise_ = false;
  Micros within_ = kNever;
  std::optional<Fixed> angle_;
  Fixed swept_;
  BoundedList<Mark> marks_;  ///< rising in both
};

}  // namespace retap
