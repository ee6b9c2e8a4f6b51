#pragma once

#include "retap/sample.hpp"

namespace retap::preload {

/// Readings gather until `post_sensor_readings`, so that the three axes make one event.
void apply_to_sensors(const Sample& sample);
void post_sensor_readings();

}  // namespace retap::preload
