#pragma once

#include "bindings/setting.hpp"
#include "filters/signal.hpp"
#include "retap/bindings.hpp"

// The parts of `validate`. Each throws `BindingsError`.
namespace retap {

/// The source alone: its controls and times. `at` is the binding.
void check_source(const Source& source, const Setting& at);

/// Returns what the last filter gives. `at` is the binding.
Signal check_filters(const Binding& binding, Signal input, const Setting& at);

/// That the source, its filters and its thresholds can drive `action`. Returns whether the binding
/// gives movement rather than position.
bool check_fit(const Binding& binding, const Action& action, const Setting& at);

}  // namespace retap
