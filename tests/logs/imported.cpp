#include "logs/imported.hpp"

#include <fmt/core.h>

#include "import/open_input.hpp"
#include "model/record.hpp"
#include "model/sample_codec.hpp"
#include "retap/error.hpp"
#include "support/numbers.hpp"
#include "support/scratch.hpp"

namespace retap::test {

std::vector<std::string> Imported::story() const {
  std::vector<std::string> lines;
  for (const Sample& sample : samples) {
    if (sample.kind == SampleKind::present) continue;
    const std::string time = std::to_string(sample.time.count() / 1000) + "ms";
    if (sample.kind == SampleKind::gap) {
      lines.push_back(fmt::format("{} {} gap", time, device_name(sample.device)));
      continue;
    }
    lines.push_back(
        fmt::format("{} {} {}", time, control_name(sample.device, sample.control),
                    sample.kind == SampleKind::repeat ? "repeat" : format_fixed(sample.value)));
  }
  return lines;
}

std::vector<std::string> Imported::devices() const {
  std::vector<std::string> names;
  names.reserve(header.devices.size());
  for (const Device& device : header.devices)
    names.push_back(device_name(device.id) + ":" + device.name);
  return names;
}

Imported import_file(const std::string& path, const std::string& map) {
  Imported log;
  const auto source =
      open_log(path, {map, [&log](const std::string& what) { log.warnings.push_back(what); }});
  if (!source) throw Error("no log");
  SampleDecoder decoder;
  decoder.start(source->header(), log.samples);
  for (auto records = source->read(); !records.empty(); records = source->read()) {
    validate(source->header());
    for (const Record& record : records) {
      validate(source->header(), record);
      decoder.decode(source->header(), record, log.samples);
      log.records.push_back(record);
    }
  }
  log.header = source->header();
  log.end_time = source->end_time();
  log.first_time = source->first_time();
  return log;
}

Imported import_text(const std::string& log, const std::string& map) {
  const Scratch scratch;
  const std::string path = scratch.write("log", log);
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  try {
    Imported imported = import_file(path, map.empty() ? "" : scratch.write("map.toml", map));
    for (std::string& warning : imported.warnings) warning = replaced(warning, folder, "");
    return imported;
  } catch (const Error& error) {
    throw Error(replaced(error.what(), folder, ""));
  }
}

std::string import_error(const std::string& log, const std::string& map) {
  try {
    import_text(log, map);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace retap::test
