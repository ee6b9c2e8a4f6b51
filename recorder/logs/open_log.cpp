#include "logs/open_log.hpp"

#include "csv/csv_source.hpp"
#include "logs/foreign_formats.hpp"
#include "logs/log_source.hpp"

namespace retap {
namespace {

/// A log may come after any amount of other text.
const LogFormat* find_log_format(const std::string& path) {
  const LogFormat* last_resort = nullptr;
  LineReader lines(path);
  std::string spare;
  while (const auto raw = lines.next()) {
    const std::string_view line = unpasted(*raw, spare);
    refuse_foreign_log(path, line);
    for (const auto* format : {&kEvemuFormat, &kEvtestFormat, &kLibinputFormat, &kGeteventFormat}) {
      if (format->recognises(line)) return format;
    }
    if (kUntimedGeteventFormat.recognises(line)) last_resort = &kUntimedGeteventFormat;
  }
  return last_resort;
}

}  // namespace

std::unique_ptr<RecordSource> open_log(const std::string& path, const OpenOptions& options) {
  const LogFormat* format = find_log_format(path);
  return format != nullptr ? open_event_log(*format, path, options.warn) : open_csv(path, options);
}

}  // namespace retap
