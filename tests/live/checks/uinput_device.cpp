#include "live/checks/uinput_device.hpp"

#include <fcntl.h>
#include <linux/uinput.h>
#include <poll.h>
#include <unistd.h>

#include <stdexcept>

namespace retap::test {

UinputDevice::UinputDevice(const EvdevDescription& description, bool with_force) {
  const Handle<libevdev, libevdev_free> model(libevdev_new());
  libevdev_set_name(model.get(), description.name.c_str());
  libevdev_set_id_bustype(model.get(), description.bus);
  libevdev_set_id_vendor(model.get(), description.vendor);
  libevdev_set_id_product(model.get(), description.product);
  libevdev_set_id_version(model.get(), description.version);
  for (const auto property : description.properties)
    libevdev_enable_property(model.get(), property);
  for (const auto key : description.keys) {
    libevdev_enable_event_code(model.get(), EV_KEY, key, nullptr);
  }
  for (const auto& [code, axis] : description.absolute) {
    const input_absinfo range{axis.value.value_or(0), axis.min, axis.max, 0, 0, axis.resolution};
    libevdev_enable_event_code(model.get(), EV_ABS, code, &range);
  }
  if (with_force) libevdev_enable_event_code(model.get(), EV_FF, FF_CONSTANT, nullptr);

  libevdev_uinput* created = nullptr;
  if (libevdev_uinput_create_from_device(model.get(), LIBEVDEV_UINPUT_OPEN_MANAGED, &created) !=
      0) {
    throw std::runtime_error("cannot use /dev/uinput; scripts/check-evdev runs this under QEMU");
  }
  device_.reset(created);
  witness_ = open(libevdev_uinput_get_devnode(created), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  int clock = CLOCK_MONOTONIC;
  if (ioctl(witness_, EVIOCSCLOCKID, &clock) != 0)
    throw std::runtime_error("cannot read the device");
}

UinputDevice::~UinputDevice() { close(witness_); }

std::vector<input_event> UinputDevice::send(const std::vector<InputChange>& changes) {
  for (const auto& [type, code, value] : changes) {
    libevdev_uinput_write_event(device_.get(), type, code, value);
  }
  libevdev_uinput_write_event(device_.get(), EV_SYN, SYN_REPORT, 0);
  std::vector<input_event> events;
  for (input_event event{}; read(witness_, &event, sizeof event) > 0;) {
    if (event.type != EV_SYN) events.push_back(event);
  }
  return events;
}

std::optional<ff_effect> UinputDevice::serve_effects() {
  pollfd requests{.fd = libevdev_uinput_get_fd(device_.get()), .events = POLLIN};
  input_event request{};
  while (poll(&requests, 1, 0) == 1 && read(requests.fd, &request, sizeof request) > 0) {
    if (request.type == EV_FF && request.value > 0) return uploaded_;
    if (request.type == EV_UINPUT && request.code == UI_FF_UPLOAD) {
      uinput_ff_upload upload{.request_id = static_cast<__u32>(request.value)};
      ioctl(requests.fd, UI_BEGIN_FF_UPLOAD, &upload);
      uploaded_ = upload.effect;
      ioctl(requests.fd, UI_END_FF_UPLOAD, &upload);
    } else if (request.type == EV_UINPUT) {
      uinput_ff_erase erase{.request_id = static_cast<__u32>(request.value)};
      ioctl(requests.fd, UI_BEGIN_FF_ERASE, &erase);
      ioctl(requests.fd, UI_END_FF_ERASE, &erase);
    }
  }
  return std::nullopt;
}

}  // namespace retap::test
