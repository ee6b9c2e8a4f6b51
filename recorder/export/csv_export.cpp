#include <fmt/core.h>

#include "base/quoting.hpp"
#include "export/exporter.hpp"
#include "model/record.hpp"
#include "support/numbers.hpp"

namespace retap::inline recorder {
namespace {

/// A spreadsheet takes a cell that starts with an apostrophe as text, never as a formula. Some
/// start a new cell at a semicolon, even within quotes.
std::string text_cell(std::string_view text) {
  std::string cell;
  bool starts_cell = true;
  for (const char letter : printable(text)) {
    if (starts_cell && std::string_view("=+-@").find(letter) != std::string_view::npos)
      cell += '\'';
    if (letter != ' ' && letter != '"') starts_cell = letter == ';';
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

class CsvExporter final : public Exporter {
 public:
  using Exporter::Exporter;

 private:
  void begin(const TakeHeader& header) override {
    line("time_us,kind,device,control,value,label,raw,late_us,text");
    leave_out("the devices' names, ranges and starting values");
    if (header.play) leave_out("the game's seed, settings and bindings");
  }

  void add(const TakeHeader& header, const Record& record) override {
    if (holds_game_state(record)) return leave_out(record.kind);
    line(fmt::format("{},{},{},{},{}", record.time.count(), name_of(record.kind),
                     subject_cells(header, record), record.late.count(), text_cell(record.text)));
  }

  /// From `device` to `raw`.
  std::string subject_cells(const TakeHeader& header, const Record& record) {
    if (names_device(record.kind)) {
      return fmt::format("{},,{},,", device_name(header.devices[record.index].id),
                         record.kind == RecordKind::battery ? std::to_string(record.value) : "");
    }
    if (!names_channel(record.kind)) return ",,,,";
    const Channel& channel = header.channels[record.index];
    const ControlReading reading = reader_.read(header, record);
    const bool mapped = reading.control != Control::none;
    return fmt::format("{},{},{},{},{}", device_name(header.devices[channel.device].id),
                       mapped ? text_cell(control_name(reading.device, reading.control)) : "",
                       mapped ? format_fixed(reading.value) : "", text_cell(channel.label),
                       record.kind == RecordKind::repeat ? "" : std::to_string(record.value));
  }

  ControlReader reader_;
};

}  // namespace

std::unique_ptr<Exporter> csv_exporter(Emit emit) {
  return std::make_unique<CsvExporter>(std::move(emit));
}

}  // namespace retap::inline recorder
