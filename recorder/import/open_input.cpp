#include "import/open_input.hpp"

#include "base/command_files.hpp"
#include "base/file_kind.hpp"
#include "base/input_file.hpp"
#include "import/csv_source.hpp"
#include "import/foreign_formats.hpp"
#include "import/log_source.hpp"
#include "take/take_reader.hpp"
#include "text/text_reader.hpp"

namespace retap::inline recorder {

std::unique_ptr<RecordSource> open_log(const std::string& path, const OpenOptions& options) {
  const LogFormat* format = find_log_format(path);
  return format != nullptr ? open_event_log(*format, path, options.warn) : open_csv(path, options);
}

std::unique_ptr<RecordSource> open_input(const std::string& path, const OpenOptions& options) {
  if (is_take(path) || has_lost_its_magic(path)) return open_take(path);
  if (InputFile(path).size() == 0) throw Error({path}, "the file is empty");
  refuse_foreign_binary(path);
  if (starts_as_text(path)) return open_text(path, options.warn);
  if (std::unique_ptr<RecordSource> log = open_log(path, options)) return log;
  return open_text(path, options.warn);  // which says what is wrong with the first line
}

void note_desc_file_of(const std::string& path) {
  if (find_desc_file(path).empty() || is_take(path)) return;
  try {
    // The parser reads it, and so notes it, at the first event of a log that has no description.
    LogEvent first;
    if (find_log_format(path) == &kEvemuFormat) kEvemuFormat.open(path, {})->next(first);
  } catch (const Error&) {
    // Whoever opens the log reports that, but its outputs may still be written.
    note_input(find_desc_file(path));
  }
}

}  // namespace retap::inline recorder
