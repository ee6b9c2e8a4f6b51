// A pad's accelerometer and gyroscope, which SDL's virtual joysticks lack.

#include "input/sensors.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <utility>

#include "input/events.hpp"
#include "input/joysticks.hpp"
#include "libc/lasting.hpp"
#include "sdl/real.hpp"

namespace retap::preload {
namespace {

struct Sensor {
  std::array<float, 3> reading{};
  bool enabled = false;
  bool changed = false;
};

using Sensors = std::map<std::pair<DeviceId, SDL_SensorType>, Sensor>;

Sensor* find_sensor(SDL_GameController* controller, SDL_SensorType type) {
  const std::optional<DeviceId> device = device_of(real.GameControllerGetJoystick(controller));
  const bool exists = device && (type == SDL_SENSOR_ACCEL || type == SDL_SENSOR_GYRO);
  return exists ? &lasting<Sensors>()[{*device, type}] : nullptr;
}

}  // namespace

void apply_to_sensors(const Sample& sample) {
  if (sample.control < Control::pad_accelx || sample.control > Control::pad_gyroz) {
    return;
  }
  const int axis = static_cast<int>(sample.control) - static_cast<int>(Control::pad_accelx);
  const bool is_gyro = sample.control >= Control::pad_gyrox;
  const double unit = is_gyro ? std::numbers::pi / 180 : SDL_STANDARD_GRAVITY;
  Sensor& sensor =
      lasting<Sensors>()[{sample.device, is_gyro ? SDL_SENSOR_GYRO : SDL_SENSOR_ACCEL}];
  sensor.reading.at(axis % 3) = static_cast<float>(sample.value.to_double() * unit);
  sensor.changed = true;
}

void post_sensor_readings() {
  for (auto& [key, sensor] : lasting<Sensors>()) {
    if (std::exchange(sensor.changed, false) && sensor.enabled) {
      const auto [x, y, z] = sensor.reading;
      post({.csensor = {.type = SDL_CONTROLLERSENSORUPDATE,
                        .which = instance_of(key.first),
                        .sensor = key.second,
                        .data = {x, y, z}}});
    }
  }
}

void replace_sensors(Sdl& sdl) {
  sdl.GameControllerHasSensor = [](SDL_GameController* controller, SDL_SensorType type) {
    return sdl_bool(find_sensor(controller, type) != nullptr);
  };
  sdl.GameControllerIsSensorEnabled = [](SDL_GameController* controller, SDL_SensorType type) {
    const Sensor* sensor = find_sensor(controller, type);
    return sdl_bool(sensor != nullptr && sensor->enabled);
  };
  sdl.GameControllerSetSensorEnabled = [](SDL_GameController* controller, SDL_SensorType type,
                                          SDL_bool enabled) {
    Sensor* sensor = find_sensor(controller, type);
    if (sensor == nullptr) {
      return real.Error(SDL_UNSUPPORTED);
    }
    sensor->enabled = enabled == SDL_TRUE;
    return 0;
  };
  sdl.GameControllerGetSensorData = [](SDL_GameController* controller, SDL_SensorType type,
                                       float* data, int count) {
    const Sensor* sensor = find_sensor(controller, type);
    if (sensor == nullptr) {
      return real.Error(SDL_UNSUPPORTED);
    }
    std::copy_n(sensor->reading.begin(), std::min(count, 3), data);
    return 0;
  };
}

}  // namespace retap::preload
