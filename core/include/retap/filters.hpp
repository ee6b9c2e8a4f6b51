#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "retap/fixed.hpp"
#include "retap/time.hpp"

// The settings of each filter. docs/bindings.md says what they do. Levels are in the units of the
// filter's input, and arrays are x, y and z.
namespace retap {

/// Whether a filter acts on a stick's distance from the centre, or on each axis alone.
enum class Shape : std::uint8_t { radial, axial };

struct Deadzone {
  Shape shape = Shape::radial;
  Fixed inner{150'000};
  std::optional<Fixed> outer{};  ///< if left out: 1 for a normalised input, else no limit
  bool rescale = true;
};

struct Clamp {
  Shape shape = Shape::radial;
  Fixed max{Fixed::kOne};
  std::optional<Fixed> min{};  ///< axial only; `-max` if left out
};

enum class Rounding : std::uint8_t { nearest, truncate };

struct Quantize {
  Fixed step{Fixed::kOne};
  Rounding rounding = Rounding::nearest;
};

/// Multiplies by `by` and divides by `per`.
struct Scale {
  std::array<Fixed, 3> by{Fixed::from_int(1), Fixed::from_int(1), Fixed::from_int(1)};
  Fixed per{Fixed::kOne};
};

struct Invert {
  std::array<bool, 3> axes{true, true, true};
};

struct CurvePoint {
  Fixed in;
  Fixed out;
};

struct Curve {
  Shape shape = Shape::radial;
  Fixed exponent = Fixed::from_int(2);  ///< used if there are no `points`
  std::vector<CurvePoint> points{};     ///< by rising `in`
};

struct Lowpass {
  Micros rc{20'000};
  bool per_frame = false;
};

struct Average {
  Micros window{20'000};
  std::optional<int> frames{};  ///< if given, ticks once a frame and ignores `window`
};

/// Passes a position on once the stick has stayed within `tolerance` of it for `window`.
struct Settle {
  Fixed tolerance{50'000};
  Micros window{20'000};
  Micros timeout{100'000};
};

/// For `window` after the stick was at least `from` out, a swing to the other side that is smaller
/// than `swing` reads 0.
struct Snapback {
  Fixed from{500'000};
  Fixed swing{700'000};
  Micros window{60'000};
};

/// Turns `pad.accel` into roll (x) and pitch (y), in degrees.
struct Tilt {
  bool calibrate = true;  ///< the first pose that is held for `still` becomes 0, 0
  Micros still{500'000};
  Fixed tolerance{50'000};  ///< in g
};

enum class PointerOutput : std::uint8_t {
  position,  ///< x and y, -1 to 1
  roll,      ///< in degrees, clockwise
  distance,  ///< in the units of `bar`
  position_and_distance,
};

/// Turns `pointer.dots` into where the remote points.
struct IrPointer {
  PointerOutput output = PointerOutput::position;
  Fixed bar{200'000};               ///< between the two lights, in metres
  Fixed fov = Fixed::from_int(40);  ///< the camera's view from left to right, in degrees
  Fixed aspect{Fixed::kOne};        ///< the view's width over its height
};

using Filter = std::variant<Deadzone, Clamp, Quantize, Scale, Invert, Curve, Lowpass, Average,
                            Settle, Snapback, Tilt, IrPointer>;

}  // namespace retap
