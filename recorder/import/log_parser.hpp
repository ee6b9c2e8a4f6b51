#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/input_file.hpp"
#include "evdev/codes.hpp"
#include "evdev/description.hpp"
#include "import/warnings.hpp"
#include "text/scanner.hpp"

namespace retap::inline recorder {

struct LogEvent {
  Micros time{};           ///< by the log's own clock
  std::size_t device = 0;  ///< an index into `LogParser::devices`
  EvdevCode code;
  std::int32_t value = 0;
};

/// Reads a log of kernel events, and the descriptions of devices among them, in file order.
class LogParser {
 public:
  LogParser(const std::string& path, Warn on_warning)
      : lines_(path), warnings_(std::move(on_warning)) {}
  virtual ~LogParser() = default;

  /// False at the end. Throws `Error` for a broken line.
  bool next(LogEvent& event);

  /// As far as they have been read. One is `partial` until its list of codes is known to be whole.
  [[nodiscard]] const std::vector<EvdevDescription>& devices() const { return devices_; }
  [[nodiscard]] const LineReader& lines() const { return lines_; }

 protected:
  /// Whether the line, which is not empty, was an event.
  virtual bool read_line(std::string_view line, LogEvent& event) = 0;

  /// The device that is being described. After an event of the last one, that is a new one.
  EvdevDescription& described();
  EvdevDescription& add_device();
  EvdevDescription& device(std::size_t index) { return devices_[index]; }
  /// The last device described, or the earlier one that it describes again.
  std::size_t current_device() { return current_ ? *current_ : find_current_device(); }

  /// Whether the last device has had no event yet.
  [[nodiscard]] bool in_description() const { return !devices_.empty() && !current_; }

  void warn(std::string_view topic, const std::string& what);
  void skip(std::string_view line);
  [[noreturn]] void fail(std::string_view line, std::string_view cause) const;

 private:
  std::size_t find_current_device();

  LineReader lines_;
  std::string spare_;
  ImportWarnings warnings_;
  std::vector<EvdevDescription> devices_;
  std::optional<std::size_t> current_;
};

template <typename Parser>
std::unique_ptr<LogParser> make_parser(const std::string& path, const Warn& warn) {
  return std::make_unique<Parser>(path, warn);
}

/// A line without what pasting adds: indentation, a mail's marks of quotation, a web page's
/// no-break spaces and a terminal's colours. The result may lie in `spare`.
std::string_view strip_paste_marks(std::string_view line, std::string& spare);

struct LogFormat {
  std::string_view name;
  /// Whether a file that holds this line is such a log.
  bool (*recognises)(std::string_view line);
  std::unique_ptr<LogParser> (*open)(const std::string& path, const Warn& warn);
  /// A whole description comes before the events, which are in order across devices.
  bool reads_in_one_pass = false;
};

/// Where early versions of evemu kept a log's description. Empty if there is no such file.
std::string find_desc_file(const std::string& log);

extern const LogFormat kEvemuFormat;
extern const LogFormat kEvtestFormat;
extern const LogFormat kLibinputFormat;
extern const LogFormat kGeteventFormat;
extern const LogFormat kUntimedGeteventFormat;

/// Reads the list of a device's capabilities that evtest prints, and that evemu and libinput repeat
/// in comments: `Event type 3 (EV_ABS)`, `Event code 0 (ABS_X)`, `Value -938`…
class CapabilityList {
 public:
  /// Whether `read` would take the line.
  [[nodiscard]] bool continues_with(std::string_view line) const;

  /// Whether the line was part of such a list.
  bool read(std::string_view line, EvdevDescription& device);

 private:
  bool read_code(std::string_view line, EvdevDescription& device);
  bool read_axis_field(std::string_view line, EvdevDescription& device) const;

  std::optional<std::uint16_t> type_;
  std::optional<std::uint16_t> axis_;
};

}  // namespace retap::inline recorder
