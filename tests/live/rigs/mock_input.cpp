#include "live/rigs/mock_input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <umockdev.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "base/handle.hpp"

namespace retap::test {
namespace {

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string bit_mask(const std::set<std::uint16_t>& bits) {
  std::string mask(KEY_CNT / 8, '\0');
  for (const std::uint16_t bit : bits)
    mask[bit / 8] = static_cast<char>(mask[bit / 8] | 1 << bit % 8);
  return mask;
}

std::set<std::uint16_t> supported_codes(const EvdevDescription& device, unsigned long type) {
  std::set<std::uint16_t> codes;
  if (type == EV_KEY) codes = device.keys;
  if (type == EV_REL) codes = device.relative;
  if (type == EV_ABS) {
    for (const auto& [code, axis] : device.absolute) codes.insert(code);
  }
  return codes;
}

std::set<std::uint16_t> supported_types(const EvdevDescription& device) {
  std::set<std::uint16_t> types{EV_SYN};
  for (const int type : {EV_KEY, EV_REL, EV_ABS}) {
    if (!supported_codes(device, type).empty()) types.insert(static_cast<std::uint16_t>(type));
  }
  return types;
}

gboolean answer_ioctl(UMockdevIoctlBase* /*handler*/, UMockdevIoctlClient* client, MockNode* node) {
  const unsigned long request = umockdev_ioctl_client_get_request(client);
  std::string answer = node->answer(request);
  const bool known = !answer.empty();
  if (known && _IOC_DIR(request) == _IOC_READ) {
    answer.resize(_IOC_SIZE(request));
    const Handle<UMockdevIoctlData, umockdev_ioctl_data_unref> buffer(umockdev_ioctl_data_resolve(
        umockdev_ioctl_client_get_arg(client), 0, answer.size(), nullptr));
    umockdev_ioctl_data_update(buffer.get(), 0, reinterpret_cast<guint8*>(answer.data()),
                               static_cast<gint>(answer.size()));
  }
  umockdev_ioctl_client_complete(client, known ? 0 : -1, known ? 0 : EINVAL);
  return TRUE;
}

/// A node is a terminal, which holds 4095 bytes and so would cut an event in two when it is full.
void wait_for_room(int terminal) {
  constexpr int kMostWaiting = 3000;
  const int far_end = open(ptsname(terminal), O_RDONLY | O_NOCTTY | O_CLOEXEC);
  const Micros deadline = monotonic_now() + std::chrono::seconds(1);
  int waiting = 0;
  while (ioctl(far_end, FIONREAD, &waiting) == 0 && waiting > kMostWaiting &&
         monotonic_now() < deadline) {
    usleep(1000);
  }
  close(far_end);
}

}  // namespace

MockNode::MockNode(EvdevDescription description, std::string serial, int number)
    : description_(std::move(description)), serial_(std::move(serial)), number_(number) {}

/// Waits for umockdev's thread to finish its last answer.
MockNode::~MockNode() { const std::scoped_lock lock(mutex_); }

void MockNode::send(const std::vector<InputChange>& changes, Micros time) {
  apply(changes);
  std::vector<InputChange> report = changes;
  report.push_back({EV_SYN, SYN_REPORT});
  write_events(report, time);
}

void MockNode::overflow(const std::vector<InputChange>& changes) {
  apply(changes);
  write_events({{EV_SYN, SYN_DROPPED}, {EV_SYN, SYN_REPORT}}, monotonic_now());
}

void MockNode::apply(const std::vector<InputChange>& changes) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [type, code, value] : changes) {
    if (type == EV_ABS) description_.absolute.at(code).value = value;
    if (type == EV_KEY && value == 0) description_.held.erase(code);
    if (type == EV_KEY && value != 0) description_.held.insert(code);
  }
}

void MockNode::write_events(const std::vector<InputChange>& changes, Micros time) const {
  std::string bytes;
  for (const auto& [type, code, value] : changes) {
    input_event event{.type = type, .code = code, .value = value};
    event.input_event_sec = time.count() / 1'000'000;
    event.input_event_usec = time.count() % 1'000'000;
    bytes += bytes_of(event);
  }
  wait_for_room(events_);
  if (write(events_, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw std::runtime_error("cannot write to " + path());
  }
}

std::string MockNode::answer(unsigned long request) {
  const std::scoped_lock lock(mutex_);
  const EvdevDescription& device = description_;
  const unsigned long number = _IOC_NR(request);
  if (const auto type = number - _IOC_NR(EVIOCGBIT(0, 0)); type <= EV_MAX) {
    return bit_mask(type == 0 ? supported_types(device) : supported_codes(device, type));
  }
  if (const auto code = number - _IOC_NR(EVIOCGABS(0)); code <= ABS_MAX) {
    const EvdevAxis& axis = device.absolute.at(static_cast<std::uint16_t>(code));
    return bytes_of(input_absinfo{axis.value.value_or(0), axis.min, axis.max, axis.fuzz, axis.flat,
                                  axis.resolution});
  }
  switch (number) {
    case _IOC_NR(EVIOCGVERSION):
      return bytes_of(EV_VERSION);
    case _IOC_NR(EVIOCGID):
      return bytes_of(input_id{device.bus, device.vendor, device.product, device.version});
    case _IOC_NR(EVIOCGNAME(0)):
      return device.name;
    case _IOC_NR(EVIOCGUNIQ(0)):
      return serial_ + '\0';
    case _IOC_NR(EVIOCGPROP(0)):
      return bit_mask(device.properties);
    case _IOC_NR(EVIOCGKEY(0)):
      return bit_mask(device.held);
    case _IOC_NR(EVIOCGPHYS(0)):
    case _IOC_NR(EVIOCGLED(0)):
    case _IOC_NR(EVIOCGSW(0)):
    case _IOC_NR(EVIOCSCLOCKID):
      return bit_mask({});
    default:
      return {};
  }
}

struct MockInput::Testbed {
  Handle<UMockdevTestbed, g_object_unref> bed{umockdev_testbed_new()};

  [[nodiscard]] std::string real_path(const std::string& path) const {
    return Handle<gchar, g_free>(umockdev_testbed_get_root_dir(bed.get())).get() + path;
  }
};

MockInput::MockInput() : testbed_(std::make_unique<Testbed>()) {}

MockInput::~MockInput() = default;

MockNode& MockInput::plug(const EvdevDescription& description, const std::string& serial,
                          int number) {
  if (number < 0) number = static_cast<int>(nodes_.size());
  MockNode& node = nodes_.emplace_back(description, serial, number);
  const Handle<UMockdevIoctlBase, g_object_unref> handler(umockdev_ioctl_base_new());
  g_signal_connect(handler.get(), "handle-ioctl", G_CALLBACK(answer_ioctl), &node);
  // umockdev never gives a name out twice, so its own node has a fresh one, and ours is a copy.
  const std::string own_path = fmt::format("/dev/input/mock{}", nodes_.size());
  const std::string record = fmt::format(
      "P: /devices/event{0}\nN: input/mock{1}\nE: DEVNAME={2}\nE: SUBSYSTEM=input\n"
      "A: dev=13:{1}\nA: device/name={3}\n",
      number, nodes_.size(), own_path, description.name);
  UMockdevTestbed* bed = testbed_->bed.get();
  if (umockdev_testbed_attach_ioctl(bed, node.path().c_str(), handler.get(), nullptr) == FALSE ||
      umockdev_testbed_add_from_string(bed, record.c_str(), nullptr) == FALSE) {
    throw std::runtime_error("umockdev cannot add " + node.path());
  }
  node.events_ = umockdev_testbed_get_dev_fd(bed, own_path.c_str());
  fcntl(node.events_, F_SETFD, FD_CLOEXEC);
  std::filesystem::copy_symlink(testbed_->real_path(own_path), testbed_->real_path(node.path()));
  return node;
}

void MockInput::unplug(const MockNode& node) {
  UMockdevTestbed* bed = testbed_->bed.get();
  std::filesystem::remove(testbed_->real_path(node.path()));
  umockdev_testbed_remove_device(bed, fmt::format("/sys/devices/event{}", node.number_).c_str());
  umockdev_testbed_detach_ioctl(bed, node.path().c_str(), nullptr);
  // umockdev would stumble over its note of this terminal, when the next node is given the same.
  std::string terminal = ptsname(node.events_);
  std::ranges::replace(terminal, '/', '_');
  std::filesystem::remove(testbed_->real_path("/dev/.ptymap/" + terminal));
  // umockdev leaves its end of the node open, and closes that descriptor later.
  const int nothing = open("/dev/null", O_WRONLY);
  dup3(nothing, node.events_, O_CLOEXEC);
  close(nothing);
}

void MockInput::forbid(const MockNode& node) const {
  std::filesystem::permissions(testbed_->real_path(node.path()), std::filesystem::perms::none);
}

std::string MockInput::mocked(const std::string& command) {
  const std::string as_a_user =
      geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " : "";
  return "env ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" " + as_a_user +
         "umockdev-wrapper " + command;
}

}  // namespace retap::test
