#include "base/json.hpp"
#include "export/exporter.hpp"
#include "model/record.hpp"
#include "model/scale.hpp"
#include "summary/take_summary.hpp"

namespace retap::inline recorder {
namespace {

class JsonlExporter final : public Exporter {
 public:
  using Exporter::Exporter;

 private:
  static Json control_json(DeviceId device, Control control) {
    return control == Control::none ? Json() : Json(control_name(device, control));
  }

  void begin(const TakeHeader& header) override {
    Json json{{"kind", "take"},
              {"source", header.source},
              {"clock_resolution_us", header.clock_resolution.count()}};
    if (header.play) {
      json["play"] = json_of(*header.play);
      json["play"]["bindings"] = header.play->bindings;
    }
    add_text(json.ascii_line());
  }

  void declare_device(const Device& device) override {
    Json json{{"kind", "device"}};
    json.update(json_of(device));
    add_text(json.ascii_line());
  }

  void declare_channel(const TakeHeader& header, std::size_t index) override {
    const Channel& channel = header.channels[index];
    const DeviceId reads_as = device_of(header, channel);
    add_text(Json{{"kind", "channel"},
                  {"channel", index},
                  {"device", device_name(header.devices[channel.device].id)},
                  {"type", name_of(channel.type)},
                  {"code", channel.code},
                  {"label", channel.label},
                  {"control", control_json(reads_as, channel.control)},
                  {"below", control_json(reads_as, channel.negative)},
                  {"min", channel.min},
                  {"centre", channel.centre},
                  {"max", channel.max},
                  {"per_unit", channel.per_unit},
                  {"inverted", channel.inverted},
                  {"rest", channel.rest}}
                 .ascii_line());
  }

  void add(const TakeHeader& header, const Record& record) override {
    if (holds_game_state(record)) return leave_out(record.kind);
    Json json{{"kind", name_of(record.kind)}, {"t_us", record.time.count()}};
    if (record.late > Micros{0}) json["late_us"] = record.late.count();
    if (names_channel(record.kind)) add_reading(header, record, json);
    if (names_device(record.kind)) json["device"] = device_name(header.devices[record.index].id);
    if (record.kind == RecordKind::battery) json["percent"] = record.value;
    if (!record.text.empty()) json["text"] = record.text;
    add_text(json.ascii_line());
  }

  void add_reading(const TakeHeader& header, const Record& record, Json& json) {
    const ControlReading reading = reader_.read(header, record);
    json["device"] = device_name(header.devices[header.channels[record.index].device].id);
    json["channel"] = record.index;
    json["control"] = control_json(reading.device, reading.control);
    if (record.kind == RecordKind::repeat) return;
    json["raw"] = record.value;
    json["value"] = reading.control == Control::none ? Json() : Json(reading.value.to_double());
  }

  void end(Micros end_time) override {
    add_text(Json{{"kind", "end"}, {"t_us", end_time.count()}}.ascii_line());
  }

  ControlReader reader_;
};

}  // namespace

std::unique_ptr<Exporter> jsonl_exporter(Emit emit) {
  return std::make_unique<JsonlExporter>(std::move(emit));
}

}  // namespace retap::inline recorder
