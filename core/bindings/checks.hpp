#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "retap/bindings.hpp"
#include "retap/error.hpp"
#include "retap/fixed.hpp"
#include "retap/time.hpp"

// The parts of `validate`. Every check throws `BindingsError`.
namespace retap {

/// What `validate` throws. Bindings know only their tables' lines; with `path` the loader finds the
/// line of the key itself.
class BindingsError : public Error {
 public:
  BindingsError(Place place, std::string cause, std::vector<std::string> keys)
      : Error(std::move(place), std::move(cause)), path(std::move(keys)) {}

  std::vector<std::string> path;  ///< keys and list indexes, from the top of the file
};

/// A setting that is being checked, and the checks that settings share.
class Setting {
 public:
  explicit Setting(std::string file) : place_{std::move(file)} {}

  [[nodiscard]] Setting operator[](std::string_view key) const;
  [[nodiscard]] Setting item(std::size_t index) const;
  [[nodiscard]] Setting on_line(int line) const;

  [[noreturn]] void fail(const std::string& cause) const;

  // Limits are inclusive.
  void require_range(Fixed value, Fixed least, Fixed most) const;
  void require_range(Micros value, Micros least, Micros most = kNever - Micros{1}) const;
  void require_positive(Fixed value, Fixed most = kLargest) const;
  void require_positive(Micros value) const;

  /// `name` can be written as one word in a script.
  void require_name(std::string_view what, const std::string& name) const;

  static constexpr Fixed kLargest = Fixed::from_int(2'000'000'000);

 private:
  [[noreturn]] void out_of_range(const std::string& value, const std::string& rule) const;

  Place place_;
  std::vector<std::string> path_;
  std::string key_;
};

/// The source alone: its controls and times. `at` is the binding.
void check_source(const Source& source, const Setting& at);

/// `modifiers`, `debounce` and `repeat`, given a source that is valid.
void check_press_options(const Binding& binding, const Action& action, const Setting& at);

/// That the source, its filters and its thresholds can drive `action`. Returns whether the binding
/// gives movement rather than position.
bool check_fit(const Binding& binding, const Action& action, const Setting& at);

}  // namespace retap
