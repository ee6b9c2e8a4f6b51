// A device that came from evdev keeps its own codes and raw values, if a reader would map them to
// the same controls again. Any other is written as a virtual device that follows the kernel's
// conventions, from its decoded samples.

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.hpp"
#include "evdev/fingers.hpp"
#include "evdev/kernel_codes.hpp"
#include "evdev/layout.hpp"
#include "evdev/translator.hpp"
#include "export/exporter.hpp"
#include "model/record.hpp"
#include "model/sample_codec.hpp"
#include "model/scale.hpp"

namespace retap::inline recorder {
namespace {

/// One of a take's devices, as the kernel would show it.
struct KernelDevice {
  EvdevDescription description;
  /// If so, channels keep their codes and raw values. If not, their controls decide.
  bool has_own_codes = false;
};

EvdevCode stored_code(const Channel& channel) {
  constexpr std::array<std::uint16_t, 3> kTypes{kEvKey, kEvAbs, kEvRel};
  return {kTypes[static_cast<std::size_t>(channel.type)], static_cast<std::uint16_t>(channel.code)};
}

/// The code of a channel that came from evdev. Empty for a pad's sensors, a device of their own.
std::optional<EvdevCode> own_code(const Channel& channel) {
  constexpr std::array<std::uint16_t, 3> kHighest{kKeyMax, kAbsMax, kRelMax};
  const EvdevCode code = stored_code(channel);
  if ((channel.code & kJoinedSensorCode) != 0 ||
      code.code > kHighest[static_cast<std::size_t>(channel.type)]) {
    return std::nullopt;
  }
  return code;
}

/// Where the kernel's conventions put a control. Empty if they have no place for it on its device.
std::optional<EvdevTarget> conventional_target(Control control) {
  const bool is_dot = control >= Control::pointer_dot1x && control <= Control::pointer_dot2y;
  if (control == Control::none || is_sensor(control) || is_dot) return std::nullopt;
  return evdev_target(control);
}

/// The range and direction of an axis there.
Channel conventional_axis(Control control, const EvdevTarget& target) {
  if (control_type(control) == ControlType::button) return {.min = -1};
  return {.type = target.code.type == kEvRel ? ChannelType::relative : ChannelType::absolute,
          .min = is_trigger(control) ? 0 : -32768,
          .max = 32767,
          .inverted = target.sign < 0};
}

void add_code(EvdevDescription& device, EvdevCode code, const Channel& range) {
  if (code.type == kEvKey) device.keys.insert(code.code);
  if (code.type == kEvRel) device.relative.insert(code.code);
  if (code.type == kEvAbs) {
    device.absolute.insert({code.code, {.min = range.min, .max = range.max, .value = range.rest}});
  }
}

void add_control(EvdevDescription& device, Control control) {
  if (const std::optional<EvdevTarget> target = conventional_target(control)) {
    add_code(device, target->code, conventional_axis(control, *target));
  }
}

void add_controls(EvdevDescription& device, Control first, Control last) {
  for (Control control = first; control <= last; control = nth(control, 1)) {
    add_control(device, control);
  }
}

/// A joystick's controls go by their place among their kind, so those before one must exist.
void add_with_earlier(EvdevDescription& device, Control control) {
  Control first = control;
  for (const Control start :
       {Control::first_joy_button, Control::first_joy_axis, Control::first_joy_hat}) {
    if (device_kind(control) == DeviceKind::joy && control >= start) first = start;
  }
  add_controls(device, first, control);
}

/// Whether a reader would give it to a trigger, were it not on a generic HID pad.
bool only_looks_like_a_trigger(const Channel& channel) {
  const auto [type, code] = stored_code(channel);
  if (type == kEvAbs) return (code == kAbsZ || code == kAbsRz) && channel.control == Control::none;
  return (code == kBtnTl2 || code == kBtnTr2) && channel.control >= Control::first_pad_extra;
}

bool reads_alike(const EvdevDescription& device, const std::vector<Channel>& channels) {
  const EvdevLayout layout = find_layout(device);
  return std::ranges::all_of(channels, [&](const Channel& channel) {
    const std::optional<EvdevCode> code = own_code(channel);
    if (!code || channel.control == Control::none) return true;
    const auto [first, last] = layout.extra_mappings.equal_range(*code);
    if (std::any_of(first, last,
                    [&](const auto& entry) { return entry.second.control == channel.control; })) {
      return true;
    }
    const auto found = layout.mappings.find(*code);
    const Control control =
        found == layout.mappings.end() ? desktop_control(*code) : found->second.control;
    // An extra button has no usual code, so its own is the best that it can get.
    return control == channel.control ||
           std::min(control, channel.control) >= Control::first_pad_extra;
  });
}

KernelDevice as_kernel_device(const TakeHeader& header, std::uint16_t device) {
  const Device& own = header.devices[device];
  std::vector<Channel> channels = header.channels;
  std::erase_if(channels, [&](const Channel& channel) {
    return channel.device != device || is_finger(channel.control);
  });
  const std::string name = own.name.empty() ? "retap " + device_name(own.id) : own.name;
  const bool is_pad = own.id.kind == DeviceKind::pad;

  EvdevDescription description{name, own.bus, own.vendor, own.product, own.version};
  for (const Channel& channel : channels) {
    if (const std::optional<EvdevCode> code = own_code(channel))
      add_code(description, *code, channel);
  }
  // A take has only the buttons that were used, and mappings count all that a pad has.
  if (is_pad) add_controls(description, Control::pad_a, Control::pad_rightshoulder);
  if (is_pad && std::ranges::any_of(channels, only_looks_like_a_trigger)) {
    for (std::uint16_t code = kBtnGamepad; code <= kBtnTr2; ++code) description.keys.insert(code);
  }
  const bool from_evdev = std::ranges::all_of(channels, [](const Channel& channel) {
    return channel.label == evdev_name(stored_code(channel));
  });
  if (from_evdev && (!is_pad || reads_alike(description, channels))) return {description, true};

  // Without its ids, no reader takes the pad for one whose codes are laid out otherwise.
  description = {name, kBusVirtual};
  if (is_pad) add_controls(description, Control::pad_a, Control::pad_righttrigger);
  for (const Channel& channel : channels) {
    add_with_earlier(description, channel.control);
    add_with_earlier(description, channel.negative);
  }
  return {description, false};
}

class EvemuExporter final : public Exporter {
 public:
  EvemuExporter(Emit emit, const TakeHeader& header, std::uint16_t device)
      : Exporter(std::move(emit)),
        header_(header),
        device_(device),
        kernel_(as_kernel_device(header, device)) {
    // Only this device's starting values are ours to write.
    for (Channel& channel : header_.channels) {
      if (channel.device != device) channel.rest = channel.centre;
    }
    header_.devices[device].there_from_start = true;
  }

 private:
  void begin(const TakeHeader& /*header*/) override {
    describe(kernel_.description);
    if (header_.play) leave_out("the game's seed, settings and bindings");
    decoder_.start(header_, samples_);
    if (!kernel_.has_own_codes) return add_samples();
    for (std::uint32_t index = 0; index < header_.channels.size(); ++index) {
      const Channel& channel = header_.channels[index];
      if (channel.type == ChannelType::button && channel.rest != channel.centre) {
        add_own({.index = index, .value = channel.rest});
      }
    }
  }

  void describe(const EvdevDescription& device) {
    constexpr std::size_t kLongestName = 79;  // libevemu's
    line("# EVEMU 1.3\n# Supported events:\n#   Event type 3 (EV_ABS)");
    std::set<std::uint16_t> axes;
    for (const auto& [code, axis] : device.absolute) {
      axes.insert(code);
      line(fmt::format("#     Event code {} ({})\n#       Value {:8}", code,
                       evdev_name({kEvAbs, code}), axis.value.value_or(0)));
    }
    line("N: " + printable(device.name).substr(0, kLongestName));
    line(fmt::format("I: {:04x} {:04x} {:04x} {:04x}", device.bus, device.vendor, device.product,
                     device.version));
    line("P: 00 00 00 00 00 00 00 00");
    bit_lines(kEvSyn, {kSynReport, kSynConfig, kSynDropped}, kSynMax);
    bit_lines(kEvKey, device.keys, kKeyMax);
    bit_lines(kEvRel, device.relative, kRelMax);
    bit_lines(kEvAbs, axes, kAbsMax);
    for (const auto& [code, axis] : device.absolute) {
      line(fmt::format("A: {:02x} {} {} 0 0 0", code, axis.min, axis.max));
    }
  }

  void bit_lines(int type, const std::set<std::uint16_t>& codes, int highest) {
    std::vector<unsigned> bytes(static_cast<std::size_t>(highest / 64 + 1) * 8);
    for (const std::uint16_t code : codes) bytes.at(code / 8) |= 1U << code % 8;
    for (std::size_t first = 0; first < bytes.size(); first += 8) {
      std::string text = fmt::format("B: {:02x}", type);
      for (const unsigned byte : std::span(bytes).subspan(first, 8))
        text += fmt::format(" {:02x}", byte);
      line(text);
    }
  }

  void add(const TakeHeader& /*header*/, const Record& record) override {
    if (record.kind == RecordKind::gap && record.index == device_) {
      event(record.time, {kEvSyn, kSynDropped}, 0);
      return report();  // a reader skips all up to the next report
    }
    if (!names_channel(record.kind)) return leave_out(record.kind);
    const std::uint16_t device = header_.channels[record.index].device;
    if (device != device_) {
      return leave_out(fmt::format("the samples of {0}, which --device {0} exports",
                                   device_name(header_.devices[device].id)),
                       1);
    }
    if (record.text == kStale) return leave_out("controls that are held from before a cut", 1);
    const Channel& channel = header_.channels[record.index];
    if (is_finger(channel.control)) {
      // A screen's own events are in the take too, and a reader finds the fingers in them again.
      const bool repeats = channel.control >= Control::first_finger && repeats_touch(channel);
      return repeats ? void() : no_code();
    }
    if (kernel_.has_own_codes) return add_own(record);
    if (channel.control == Control::none && channel.negative == Control::none) no_code();
    decoder_.decode(header_, record, samples_);
    add_samples();
  }

  void add_own(const Record& record) {
    const std::optional<EvdevCode> code = own_code(header_.channels[record.index]);
    if (!code) return no_code();
    event(record.time - record.late, *code, record.kind == RecordKind::repeat ? 2 : record.value);
  }

  void add_samples() {
    for (const Sample& sample : samples_)
      if (sample.control != Control::none) add_sample(sample);
    samples_.clear();
  }

  void add_sample(const Sample& sample) {
    const std::optional<EvdevTarget> target = conventional_target(sample.control);
    if (!target) return no_code();
    const Channel axis = conventional_axis(sample.control, *target);
    Fixed& level = levels_[target->code];
    std::int32_t value = 0;
    if (target->code.type == kEvKey) {
      value = sample.kind == SampleKind::repeat ? 2 : sample.raw;
    } else if (control_type(sample.control) == ControlType::button) {
      // One side of a hat: its release leaves the other side down.
      const Fixed side = Fixed::from_int(target->sign);
      if (sample.raw != 0 || level == side) level = sample.raw != 0 ? side : Fixed{};
      value = denormalise(axis, level);
    } else if (target->code.type == kEvRel) {
      // Fractions of a count carry over.
      value = denormalise(axis, level + sample.value);
      level = level + sample.value - normalise(axis, value);
    } else {
      value = denormalise(axis, sample.value);
    }
    event(sample.device_time(), target->code, value);
  }

  void no_code() { leave_out("samples that have no evdev code on this device", 1); }

  /// The reports at 0 and at the end keep the take's times, as a log starts at its first event.
  void event(Micros time, EvdevCode code, std::int32_t value) {
    if (time > time_ && unreported_) report();
    time_ = std::max(time_, time);
    line(fmt::format("E: {}.{:06} {:04x} {:04x} {:04}", time_.count() / 1'000'000,
                     time_.count() % 1'000'000, code.type, code.code, value));
    unreported_ = code != EvdevCode{kEvSyn, kSynReport};
  }

  void report() { event(time_, {kEvSyn, kSynReport}, 0); }

  void end(Micros end_time) override { event(end_time, {kEvSyn, kSynReport}, 0); }

  TakeHeader header_;
  std::uint16_t device_;
  KernelDevice kernel_;
  SampleDecoder decoder_;
  std::vector<Sample> samples_;
  std::map<EvdevCode, Fixed> levels_;
  Micros time_{};
  bool unreported_ = true;
};

}  // namespace

std::unique_ptr<Exporter> evemu_exporter(Emit emit, const TakeHeader& header,
                                         std::uint16_t device) {
  return std::make_unique<EvemuExporter>(std::move(emit), header, device);
}

}  // namespace retap::inline recorder
