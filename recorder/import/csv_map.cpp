#include "import/csv_map.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>
#include <utility>

#include "import/csv_table.hpp"
#include "import/warnings.hpp"
#include "loader/field.hpp"
#include "loader/toml_file.hpp"
#include "model/scale.hpp"
#include "support/names.hpp"

namespace retap::inline recorder {
namespace {

using loader::Field;

void read_map_time(const Field& time, CsvMap& map) {
  time.allow_only({"column", "unit", "rate"});
  if (const auto rate = time.find("rate")) {
    if (time.has("unit")) rate->fail("the time has either a unit or a rate of frames, not both");
    map.frame_rate = rate->number();
    if (*map.frame_rate < Fixed::from_int(1) || *map.frame_rate > Fixed::from_int(10'000)) {
      rate->expected("from 1 to 10000 frames a second");
    }
    if (const auto column = time.find("column")) map.time_column = column->text();
    return;
  }
  const Field column = time.required("column", "a time without a rate");
  map.time_column = column.text();
  if (map.time_column.empty()) column.expected("the name of a column");
  const Field unit = time.required("unit", "a time without a rate");
  for (const auto& [name, micros] : {std::pair{"s", 1e6}, {"ms", 1e3}, {"us", 1.0}, {"ns", 1e-3}}) {
    if (unit.text() != name) continue;
    map.micros_per_unit = micros;
    return;
  }
  unit.expected(R"("s", "ms", "us" or "ns")");
}

ControlRef mapped_control(const Field& field) {
  const std::optional<ControlRef> control = parse_control(field.text());
  if (!control) field.fail(unknown_control(field.text()));
  if (control->count != 1 || control->sector) {
    field.fail(fmt::format("a column is one button or one axis, such as {}",
                           control_name(control->device, control->parts[0])));
  }
  return *control;
}

/// Raw values are whole, so a column of fractions is kept in tenths, hundredths…
std::int32_t counts_per_one(const Field& column, const Channel& channel) {
  bool fractions = channel.type == ChannelType::absolute && channel.negative == Control::none &&
                   !column.has("per_unit");
  if (const auto range = column.find("range")) {
    for (const Field& end : range->items()) {
      fractions =
          fractions && end.number() >= Fixed::from_int(-2) && end.number() <= Fixed::from_int(2);
    }
  }
  int decimals = fractions ? 6 : 0;
  if (const auto given = column.find("decimals")) {
    decimals = given->integer();
    if (decimals < 0 || decimals > 6) given->expected("from 0 to 6");
  }
  std::int32_t counts = 1;
  while (decimals-- > 0) counts *= 10;
  return counts;
}

std::int32_t in_counts(const Field& field, std::int32_t per_one) {
  const std::int64_t millionths = field.number().millionths;
  const std::int64_t step = Fixed::kOne / per_one;
  if (millionths % step != 0) field.fail(field.key() + " is finer than the column's decimals");
  if (!std::in_range<std::int32_t>(millionths / step)) {
    field.fail(field.key() + " is too large for so many decimals");
  }
  return static_cast<std::int32_t>(millionths / step);
}

void read_map_range(const Field& column, std::int32_t per_one, Channel& channel) {
  const bool one_way =
      is_trigger(channel.control) ||
      (channel.negative == Control::none && control_type(channel.control) == ControlType::button);
  channel.min = one_way ? 0 : -per_one;
  channel.max = per_one;
  if (const auto range = column.find("range")) {
    const std::vector<Field> ends = range->items();
    if (ends.size() != 2) range->expected("a lowest and a highest value, such as [0, 255]");
    channel.min = in_counts(ends[0], per_one);
    channel.max = in_counts(ends[1], per_one);
    if (channel.min >= channel.max)
      range->fail("range must rise; to turn an axis round, say invert = true");
  }
  channel.centre = std::midpoint(channel.max, channel.min);
  if (channel.min < 0 && channel.max > 0) channel.centre = 0;
  if (one_way) channel.centre = channel.inverted ? channel.max : channel.min;
}

/// Sensors and relative axes have a scale, and no ends.
void read_map_scale(const Field& column, std::int32_t per_one, Channel& channel) {
  channel.min = std::numeric_limits<std::int32_t>::min();
  channel.max = std::numeric_limits<std::int32_t>::max();
  channel.per_unit = per_one;
  if (const auto unit = column.find("per_unit")) {
    channel.per_unit = in_counts(*unit, per_one);
    if (channel.per_unit <= 0) unit->expected("above 0");
  }
}

std::vector<std::string> column_keys(Control control) {
  if (control_type(control) == ControlType::relative)
    return {"control", "invert", "decimals", "per_unit"};
  if (is_sensor(control)) return {"control", "invert", "decimals", "per_unit", "centre"};
  if (control_type(control) == ControlType::button)
    return {"control", "negative", "range", "decimals", "centre"};
  return {"control", "invert", "decimals", "range", "centre"};
}

ChannelType column_type(const Field& column, Control control) {
  if (control_type(control) == ControlType::relative) return ChannelType::relative;
  const bool plain_button = control_type(control) == ControlType::button && !column.has("range") &&
                            !column.has("negative");
  return plain_button ? ChannelType::button : ChannelType::absolute;
}

void read_map_column(const Field& column, const std::string& device_name, CsvMap& map) {
  for (const Channel& earlier : map.header.channels) {
    if (column_key(earlier.label) == column_key(column.key())) {
      column.fail(fmt::format("the column {} is mapped twice", excerpt(column.key())));
    }
  }
  column.allow_only({"control", "negative", "range", "centre", "invert", "decimals", "per_unit"});
  const ControlRef control = mapped_control(column.required("control", "a column"));
  for (const Field& entry : column.entries()) {
    if (std::ranges::count(column_keys(control.parts[0]), entry.key()) == 0) {
      entry.fail(fmt::format("{} does not apply to {}", entry.key(), control_name(control)));
    }
  }
  Channel channel{.device = find_or_add_device(map.header, {control.device, device_name}),
                  .type = column_type(column, control.parts[0]),
                  .code = static_cast<std::uint32_t>(map.header.channels.size()),
                  .label = column.key(),
                  .control = control.parts[0]};
  if (const auto invert = column.find("invert")) channel.inverted = invert->flag();
  if (const auto field = column.find("negative")) {
    const ControlRef negative = mapped_control(*field);
    channel.negative = negative.parts[0];
    if (negative.device != control.device ||
        control_type(channel.negative) != ControlType::button) {
      field->expected("a button of the same device");
    }
  }
  const std::int32_t per_one = counts_per_one(column, channel);
  if (channel.type == ChannelType::relative || is_sensor(channel.control)) {
    read_map_scale(column, per_one, channel);
  } else if (channel.type == ChannelType::absolute) {
    read_map_range(column, per_one, channel);
  }
  if (const auto centre = column.find("centre")) {
    channel.centre = in_counts(*centre, per_one);
    if (channel.centre < channel.min || channel.centre > channel.max)
      centre->expected("in the range");
  }
  channel.rest = channel.centre;
  map.header.channels.push_back(std::move(channel));
  map.counts_per_one.push_back(per_one);
}

}  // namespace

CsvMap load_csv_map(const std::string& path) {
  const toml::table root = loader::parse_toml(loader::read_toml_text(path), path);
  const Field top(root, path);
  top.allow_only({"name", "decimal", "time", "column"});
  CsvMap map{.header = {.source = "csv"}};
  if (const auto decimal = top.find("decimal")) {
    if (decimal->text() != "." && decimal->text() != ",") decimal->expected(R"("." or ",")");
    map.decimal_mark = decimal->text().front();
  }
  read_map_time(top.required("time", "a map"), map);
  const Field columns = top.required("column", "a map");
  const auto name = top.find("name");
  for (const Field& column : columns.entries())
    read_map_column(column, name ? name->text() : "", map);
  if (map.header.channels.empty()) columns.fail("a map needs at least one column");
  return map;
}

}  // namespace retap::inline recorder
