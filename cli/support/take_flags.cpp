#include "support/take_flags.hpp"

#include <fmt/core.h>

#include "base/command_files.hpp"
#include "base/output_file.hpp"
#include "base/quoting.hpp"
#include "support/run_flags.hpp"
#include "take/take_writer.hpp"

namespace retap {

void InputFlags::declare(Flags& flags) {
  flags.option("--map", "FILE", map, "Describes the columns of a CSV");
}

void InputFlags::note_inputs(const std::vector<std::string>& files) const {
  note_input(map);
  for (const std::string& file : files) note_converted_input(file);
}

OpenOptions InputFlags::open_options() const { return {map, tell_user}; }

void NewTakeFlags::declare(Flags& flags) {
  flags.required("-o,--output", path, "The take to write");
  flags.flag("--force", force, "Replace it if it exists");
  flags.flag("--json", json, "Describe it in JSON, as info does");
}

TakeSummary NewTakeFlags::write(const std::function<void(RecordSink&)>& fill) const {
  const std::unique_ptr<RecordSink> take = create_take(path, force);
  Summariser summariser(take.get());
  fill(summariser);
  return summariser.summary();
}

std::FILE* NewTakeFlags::report_stream() const {
  return descriptor_named_by(path) && is_standard_output(path) ? stderr : stdout;
}

void NewTakeFlags::report(const TakeSummary& written) const {
  fmt::print(report_stream(), "{}",
             json ? format_summary_json(written)
                  : fmt::format("wrote {}: {}\n", printable(path), summary_line(written)));
}

}  // namespace retap
