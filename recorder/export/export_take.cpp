#include "export/export_take.hpp"

#include <algorithm>

#include "model/record.hpp"
#include "retap/error.hpp"
#include "summary/take_summary.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

std::uint16_t choose_device(const std::string& path, const TakeSummary& summary,
                            const std::string& name) {
  const std::vector<Device>& devices = summary.header.devices;
  if (devices.empty()) throw Error({path}, "it has no device to write as evemu");
  if (name.empty()) {
    const auto busiest = std::ranges::max_element(summary.device_samples);
    return static_cast<std::uint16_t>(busiest - summary.device_samples.begin());
  }
  std::vector<std::string> names;
  for (const Device& device : devices) {
    if (device.id == parse_device(name)) return static_cast<std::uint16_t>(names.size());
    names.push_back(device_name(device.id));
  }
  throw Error({path}, "it has no device " + in_quotes(name) + did_you_mean(name, names));
}

std::unique_ptr<Exporter> make_exporter(const std::string& path, const ExportOptions& options,
                                        Emit emit) {
  constexpr std::array<std::string_view, 4> kFormats{"text", "csv", "jsonl", "evemu"};
  const std::string_view format = kFormats[choice_index("format", options.format, kFormats)];
  if (format == "evemu") {
    Summariser first_pass;
    copy_records(*open_input(path, {options.open.map}), first_pass);
    const TakeSummary& summary = first_pass.summary();
    return evemu_exporter(std::move(emit), summary.header,
                          choose_device(path, summary, options.device));
  }
  if (!options.device.empty())
    throw Error("--device is for --format evemu, which holds one device");
  if (format == "csv") return csv_exporter(std::move(emit));
  return format == "jsonl" ? jsonl_exporter(std::move(emit)) : text_exporter(std::move(emit));
}

}  // namespace

std::vector<std::string> export_take(const std::string& path, const ExportOptions& options,
                                     Emit emit) {
  const std::unique_ptr<Exporter> exporter = make_exporter(path, options, std::move(emit));
  copy_records(*open_input(path, options.open), *exporter);
  return exporter->left_out();
}

}  // namespace retap
