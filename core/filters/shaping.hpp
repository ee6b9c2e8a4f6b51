#pragma once

#include "retap/filters.hpp"
#include "retap/input.hpp"

// The filters whose output depends on their present input alone.
namespace retap {

/// Without an `outer`, the zone has no outer edge.
Axes shaped(const Deadzone& zone, const Axes& input);
Axes shaped(const Clamp& clamp, const Axes& input);
Axes shaped(const Quantize& quantize, const Axes& input);
Axes shaped(const Scale& scale, const Axes& input);
Axes shaped(const Invert& invert, const Axes& input);
Axes shaped(const Curve& curve, const Axes& input);

}  // namespace retap
