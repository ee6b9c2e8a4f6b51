// A pad's motion sensors. A take holds only the changes of a reading, but a real sensor reports
// steadily, and games add up its reports. So each reports at its rate, on a grid from time 0.

#include <algorithm>
#include <numbers>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

constexpr double kStandardGravity = 9.80665;
/// The system's own buffer is shorter still, so a game that does not look loses reports.
constexpr Micros kLongestBacklog{2'000'000};

Micros report_time(const Sensor& sensor) {
  return Micros{*sensor.next_report * Micros::period::den / sensor.rate};
}

std::int64_t first_report_after(const Sensor& sensor, Micros time) {
  return time.count() * sensor.rate / Micros::period::den + 1;
}

void report_sensor(Joystick& joystick, Sensor& sensor) {
  const Micros time = report_time(sensor);
  ++*sensor.next_report;
  if (!joysticks_are_heard()) return;
  const bool is_gyro = sensor.kind == SensorKind::gyroscope;
  for (int axis = 0; axis < 3; ++axis) {
    const Fixed value =
        joystick.values[nth(is_gyro ? Control::pad_gyrox : Control::pad_accelx, axis)];
    sensor.reading.at(axis) = static_cast<float>(
        value.to_double() * (is_gyro ? std::numbers::pi / 180 : kStandardGravity));
  }
  sensor.reported_at = time;
  joystick.has_changed = true;
  const EventTime event_time(time);
  backend.post_sensor(joystick.instance, sensor);
}

/// Returns whether there was one.
bool report_earliest_sensor(Micros before) {
  Joystick* owner = nullptr;
  Sensor* earliest = nullptr;
  for (auto& [device, joystick] : joysticks()) {
    for (Sensor& sensor : joystick.sensors) {
      if (!sensor.next_report) continue;
      sensor.next_report =
          std::max(*sensor.next_report, first_report_after(sensor, now() - kLongestBacklog));
      if (report_time(sensor) >= before || !backend.is_open(joystick.instance)) continue;
      before = report_time(sensor);
      owner = &joystick;
      earliest = &sensor;
    }
  }
  if (earliest != nullptr) report_sensor(*owner, *earliest);
  return earliest != nullptr;
}

}  // namespace

Sensor* find_sensor(Joystick* joystick, int type) {
  if (joystick == nullptr || type < 1 || type > std::ssize(joystick->sensors)) return nullptr;
  Sensor& sensor = joystick->sensors.at(type - 1);
  return sensor.rate > 0 ? &sensor : nullptr;
}

void enable_sensor(Sensor& sensor, bool enabled) {
  if (enabled == sensor.next_report.has_value()) return;
  sensor.next_report = enabled ? std::optional(first_report_after(sensor, now())) : std::nullopt;
}

void report_sensors(Micros before) {
  while (report_earliest_sensor(before)) {
  }
}

}  // namespace retap::preload::runtime
