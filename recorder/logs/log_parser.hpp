#pragma once

#include <memory>
#include <vector>

#include "base/input_file.hpp"
#include "evdev/codes.hpp"
#include "evdev/description.hpp"
#include "logs/notices.hpp"
#include "text/scanner.hpp"

namespace retap {

struct LogEvent {
  Micros time{};           ///< by the log's own clock
  std::size_t device = 0;  ///< an index into `LogParser::devices`
  EvdevCode code;
  std::int32_t value = 0;
};

/// Reads a log of kernel events, and the descriptions of devices among them, in file order.
class LogParser {
 public:
  LogParser(const std::string& path, Warn warn) : lines_(path), notices_(std::move(warn)) {}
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
  std::size_t speaking_device() { return speaking_ ? *speaking_ : find_speaker(); }

  /// Whether the last device has had no event yet.
  [[nodiscard]] bool in_description() const { return !devices_.empty() && !speaking_; }

  void say(std::string_view topic, const std::string& what);
  void skip(std::string_view line);
  [[noreturn]] void broken(std::string_view line, std::string_view cause) const;

 private:
  std::size_t find_speaker();

  LineReader lines_;
  std::string spare_;
  Notices notices_;
  std::vector<EvdevDescription> devices_;
  std::optional<std::size_t> speaking_;
};

template <typename Parser>
std::unique_ptr<LogParser> make_parser(const std::string& path, const Warn& warn) {
  return std::make_unique<Parser>(path, warn);
}

/// A line without what pasting adds: indentation, a mail's marks of quotation, a web page's
/// no-break spaces and a terminal's colours. The result may lie in `spare`.
std::string_view unpasted(std::string_view line, std::string& spare);

struct LogFormat {
  std::string_view name;
  /// Whether a file that holds this line is such a log.
  bool (*recognises)(std::string_view line);
  std::unique_ptr<LogParser> (*open)(const std::string& path, const Warn& warn);
  /// A whole description comes before the events, which are in order across devices.
  bool reads_in_one_pass = false;
};

extern const LogFormat kEvemuFormat;
extern const LogFormat kEvtestFormat;
extern const LogFormat kLibinputFormat;
extern const LogFormat kGeteventFormat;
extern const LogFormat kUntimedGeteventFormat;

}  // namespace retap
