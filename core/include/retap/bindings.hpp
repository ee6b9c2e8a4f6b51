#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "retap/control.hpp"
#include "retap/filters.hpp"
#include "retap/fixed.hpp"
#include "retap/time.hpp"

// A bindings file as plain data. docs/bindings.md gives the rules; each `line` is for messages, and
// is 0 in bindings that were made in code.
namespace retap {

struct Context {
  std::string name;
  bool opaque = false;
  /// When the action starts, the named context takes this one's place.
  std::vector<std::pair<std::string, std::string>> on{};
  int line = 0;
};

enum class ActionType : std::uint8_t { button, axis, axis2, axis3 };

/// A tag that is held for part of an action, counted from its start.
struct Window {
  std::string tag;
  Micros from{};
  std::optional<Micros> to{};  ///< `Action::lasts` if left out
};

struct Action {
  std::string name;
  ActionType type = ActionType::button;
  std::vector<std::string> required{};
  std::vector<std::string> blocked_by{};
  Micros buffer{};
  Micros aftertouch{};
  std::vector<std::string> interrupts{};
  std::optional<Micros> lasts{};
  std::vector<Window> windows{};
  int line = 0;
};

/// A control as it is: a button while it is down, or an axis.
struct Direct {
  ControlRef control;
};

struct Hold {
  ControlRef control;
  Micros duration{};
};

struct Tap {
  ControlRef control;
  Micros shorter_than{};
};

struct Taps {
  ControlRef control;
  int count = 2;
  Micros gap{};
};

struct Rotation {
  ControlRef control;
  Fixed degrees;  ///< positive is anticlockwise
  std::optional<Micros> within{};
};

enum class ChordPolicy : std::uint8_t { delay, additive, release, override };

inline constexpr Micros kDefaultChordWindow{50'000};

struct Chord {
  std::vector<ControlRef> controls;
  Micros within = kDefaultChordWindow;
  ChordPolicy policy = ChordPolicy::delay;
};

/// One control, several as a chord, or one that is held as a charge.
struct SequenceStep {
  std::vector<ControlRef> controls;
  Micros hold{};
};

struct Sequence {
  std::vector<SequenceStep> steps;
  std::optional<Micros> within{};
  std::optional<Micros> gap{};
  bool loose = false;
  bool exclusive = false;
};

enum class Opposite : std::uint8_t { neutral, last, first, positive, negative };

struct Composite {
  std::optional<ControlRef> left{};
  std::optional<ControlRef> right{};
  std::optional<ControlRef> up{};
  std::optional<ControlRef> down{};
  Opposite opposite = Opposite::neutral;
  std::optional<Opposite> opposite_y{};  ///< for `up` and `down`; `opposite` if left out
};

using Source = std::variant<Direct, Hold, Tap, Taps, Rotation, Chord, Sequence, Composite>;

struct Binding {
  std::vector<std::string> actions;  ///< the first that its tags allow
  Source source;
  std::string context = "default";
  bool consume = true;
  Fixed press{Fixed::kOne / 2};    ///< where an analog control counts as down
  std::optional<Fixed> release{};  ///< 75% of `press` if left out
  std::vector<Filter> filters{};
  bool raw = false;              ///< the filters are given the device's own units
  std::optional<Fixed> speed{};  ///< units a second: turns a stick's position into movement
  int line = 0;
  std::vector<ControlRef> modifiers{};   ///< must be down before the press
  Micros debounce{};                     ///< a release counts once it has lasted this long
  std::optional<Micros> repeat{};        ///< while it is held, the action starts again this often
  std::optional<Micros> repeat_delay{};  ///< until the first repeat; `repeat` if left out
};

/// Gives a device number to whichever device has this name or this `vendor:product` id.
struct Pin {
  DeviceId device;
  std::string name{};
  std::string id{};
  int line = 0;
};

/// `actions` and `contexts` list every one that is used, those with only defaults too.
struct Bindings {
  std::vector<std::string> start{"default"};
  std::vector<Context> contexts{};
  std::vector<Action> actions{};
  std::vector<Binding> bindings{};
  std::vector<Pin> pins{};
  std::string file{};  ///< for messages
};

/// Throws `Error` for the first thing that is wrong.
void validate(const Bindings& bindings);

}  // namespace retap
