#include "games/game_requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "run/run.hpp"
#include "support/names.hpp"

namespace retap::inline games {
namespace {

/// In the order of `SampleKind`.
constexpr std::array<std::string_view, 9> kSampleKindNames{
    "value", "repeat", "present", "plug", "unplug", "battery", "blur", "focus", "gap"};

/// Far more than any device gives, and within what a take can hold.
constexpr double kLargestCapture = 2000;

template <typename Parse>
auto blame_game(std::string_view what_it_did, std::string_view text, Parse parse) {
  try {
    return parse(text);
  } catch (const Error& error) {
    throw RunFailure(
        fmt::format("the game {} {}: {}", what_it_did, quote(text), printable(error.cause())));
  }
}

void read_change(std::string_view name, double value, Sample& sample) {
  const std::optional<ControlRef> control = parse_control(name);
  if (!control) throw Error(unknown_control(name));
  if (control->count != 1 || control->sector) throw Error("expected one button or one axis");
  if (!std::isfinite(value)) throw Error("its value is not a number");
  sample.device = control->device;
  sample.control = control->parts[0];
  if (control_type(sample.control) == ControlType::button) value = value != 0 ? 1 : 0;
  sample.value = Fixed::from_double(std::clamp(value, -kLargestCapture, kLargestCapture));
  sample.raw = static_cast<std::int32_t>(control_type(sample.control) == ControlType::absolute
                                             ? sample.value.millionths
                                             : sample.value.millionths / Fixed::kOne);
}

}  // namespace

std::string_view sample_kind_name(SampleKind kind) {
  return kSampleKindNames.at(static_cast<std::size_t>(kind));
}

std::string_view action_kind_name(EventKind kind) {
  if (kind == EventKind::start) return "start";
  return kind == EventKind::end ? "end" : "cancel";
}

bool names_device(SampleKind kind) { return kind != SampleKind::blur && kind != SampleKind::focus; }

bool names_control(SampleKind kind) {
  return kind == SampleKind::value || kind == SampleKind::repeat;
}

Command requested_command(std::string_view text) {
  return blame_game("sent the command", text, parse_command);
}

Output requested_output(std::string_view text) {
  return blame_game("sent the output", text, parse_output);
}

Sample captured_sample(std::string_view kind, std::string_view name, double value) {
  return blame_game("captured", name, [&](std::string_view /*name*/) {
    Sample sample{.kind = static_cast<SampleKind>(choice_index("kind", kind, kSampleKindNames))};
    if (names_control(sample.kind)) {
      read_change(name, value, sample);
    } else if (names_device(sample.kind)) {
      const std::optional<DeviceId> device = parse_device(name);
      if (!device) throw Error("expected a device, such as pad2");
      sample.device = *device;
    }
    return sample;
  });
}

}  // namespace retap::inline games
