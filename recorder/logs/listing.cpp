#include "logs/listing.hpp"

#include "evdev/kernel_codes.hpp"
#include "text/scanner.hpp"

namespace retap {
namespace {

bool read_listed_ids(Scanner line, EvdevDescription& device) {
  const auto field = [&line](std::string_view name, std::uint16_t& value) {
    if (!line.take(name)) return false;
    line.take("0x");
    return line.number<16>(value);
  };
  return line.take("Input device ID:") && field("bus", device.bus) &&
         field("vendor", device.vendor) && field("product", device.product) &&
         field("version", device.version);
}

}  // namespace

bool Listing::continues_with(std::string_view line) const {
  EvdevDescription scratch;
  return Listing(*this).read(line, scratch);
}

bool Listing::read(std::string_view line, EvdevDescription& device) {
  Scanner scanner(line);
  std::uint16_t number = 0;
  if (scanner.take("Input device name:")) {
    device.name = scanner.unquoted();
  } else if ((scanner.take("Event type") || scanner.take("Repeat type")) &&
             scanner.number(number)) {
    type_ = number;
    axis_.reset();
  } else if ((scanner.take("Property type") || scanner.take("Property")) &&
             scanner.number(number)) {
    device.properties.insert(number);
  } else {
    return read_listed_ids(Scanner(line), device) || read_code(line, device) ||
           read_axis_field(line, device);
  }
  return true;
}

bool Listing::read_code(std::string_view line, EvdevDescription& device) {
  Scanner scanner(line);
  std::uint16_t code = 0;
  if (!scanner.take("Event code") || !scanner.number(code)) return false;
  axis_.reset();
  if (type_ == kEvKey) {
    device.keys.insert(code);
    if (scanner.pass(") state 1")) device.held.insert(code);
  } else if (type_ == kEvRel) {
    device.relative.insert(code);
  } else if (type_ == kEvAbs || line.find("(ABS_") != std::string_view::npos) {
    axis_ = code;
  }
  return true;
}

bool Listing::read_axis_field(std::string_view line, EvdevDescription& device) const {
  Scanner scanner(line);
  const std::string_view field = scanner.name();
  std::int32_t value = 0;
  if (!scanner.number(value) || !scanner.rest().empty()) return false;
  EvdevAxis axis = axis_ ? device.absolute[*axis_] : EvdevAxis{};
  if (field == "Value") {
    axis.value = value;
  } else if (field == "Min" || field == "Max") {
    (field == "Min" ? axis.min : axis.max) = value;
  } else if (field == "Fuzz" || field == "Flat") {
    (field == "Fuzz" ? axis.fuzz : axis.flat) = value;
  } else if (field == "Resolution") {
    axis.resolution = value;
  } else {
    return false;
  }
  if (axis_) device.absolute[*axis_] = axis;
  return true;
}

}  // namespace retap
