#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/scratch_file.hpp"
#include "expect/checks.hpp"
#include "expect/snapshot_file.hpp"
#include "logs/scanner.hpp"
#include "trace/cause_index.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

constexpr std::uint64_t kSnapshotBytesAtOnce = std::uint64_t{1} << 20;

/// No run is held in memory. One that differs is the stored run up to its first difference, and
/// from there on what a scratch file holds.
class SnapshotCheck final : public Check {
 public:
  SnapshotCheck(const ScriptTest& test, SnapshotMode mode)
      : test_(test), mode_(mode), path_(snapshot_path(test)), stored_(path_) {}

  Needs begin(const RunView& run) override {
    run_ = {format_case(run.run)};
    run_.is_stored = stored_.open_run(run_.heading);
    run_.change.from = new_lines_ ? new_lines_->size() : 0;
    return {.frames_from = Moment{}};
  }

  bool add_frame(const TraceFrame& frame) override {
    if (frame.loading) {
      run_.first_frame = frame.index + 1;
      run_.origin = frame.time;
      return true;
    }
    run_.causes.add(frame);
    for (const TraceEvent& event : frame.events) {
      // Causes go by name, since one more event would change every later id.
      const TraceEvent* cause = run_.causes.find(event.cause);
      add_line(
          focus_on(event),
          format_event(event) +
              (cause != nullptr ? " <- " + format_event_pattern({cause->stage, cause->name}) : ""),
          event.step);
    }
    for (const TraceValue& value : frame.values) {
      add_line({.frame = frame.index, .time = frame.time, .step = value.step, .value = value.name},
               quote_if_needed(value.name) + " = " + format_value(value.value), value.step);
    }
    return true;
  }

  std::optional<Miss> end() override {
    if (!run_.last) return Miss{"a trace to keep in " + path_, "the trace is empty"};
    if (const auto more = run_.miss ? std::nullopt : stored_.next()) {
      run_.miss = Miss{std::string(*more), "the end of the trace", *run_.last};
    }
    if (!run_.miss) return std::nullopt;
    run_.change.to = new_lines_ ? new_lines_->size() : 0;
    changes_[run_.heading] = run_.change;
    return mode_ == SnapshotMode::accept ? std::nullopt : run_.miss;
  }

  std::optional<Disagreement> conclude(bool whole) override {
    if (mode_ == SnapshotMode::compare || !whole || changes_.empty()) return std::nullopt;
    const bool accepts = mode_ == SnapshotMode::accept;
    const std::string path = accepts ? path_ : path_ + ".new";
    OutputFile file(path, accepts ? FileRole::snapshot : FileRole::artifact);
    file.write(snapshot_start(test_));
    for (const RunCase& run : cases_of(test_.settings)) write_run(format_case(run), file);
    file.commit();
    note_ = (accepts ? "wrote " : "the new trace is in ") + path;
    return std::nullopt;
  }

  [[nodiscard]] std::string note() const override { return note_; }

 private:
  struct Change {
    std::int64_t same_lines = 0;
    std::uint64_t from = 0;  ///< in `new_lines_`
    std::uint64_t to = 0;
  };

  struct Run {
    std::string heading{};
    bool is_stored = false;
    CauseIndex causes{};
    // Loading takes a different time in each run, so frames and times count from its end.
    std::int64_t first_frame = 0;
    Micros origin{};
    std::optional<Focus> last{};
    std::optional<Miss> miss{};
    Change change{};
  };

  void add_line(const Focus& focus, const std::string& what, std::optional<std::int64_t> step) {
    const std::string line = fmt::format("frame {} {} {}{}", *focus.frame - run_.first_frame,
                                         format_millis(focus.time - run_.origin), trim_blanks(what),
                                         step ? fmt::format(" (step {})", *step) : "");
    run_.last = focus;
    if (!run_.miss) {
      const std::optional<std::string_view> stored = stored_.next();
      if (stored == line) {
        ++run_.change.same_lines;
        return;
      }
      run_.miss = run_.is_stored
                      ? Miss{std::string(stored.value_or("the end of the trace")), line, focus}
                      : Miss{"a snapshot of this run in " + path_, "there is none yet"};
    }
    if (mode_ == SnapshotMode::compare) return;
    if (!new_lines_) new_lines_.emplace();
    new_lines_->append(snapshot_line(line));
  }

  void write_run(const std::string& heading, OutputFile& file) {
    const auto changed = changes_.find(heading);
    if (!stored_.open_run(heading) && changed == changes_.end()) return;
    const Change change = changed != changes_.end() ? changed->second : Change{INT64_MAX};
    file.write(snapshot_heading(heading));
    for (std::int64_t copied = 0; copied < change.same_lines; ++copied) {
      const std::optional<std::string_view> line = stored_.next();
      if (!line) break;
      file.write(snapshot_line(*line));
    }
    for (std::uint64_t at = change.from; at < change.to; at += kSnapshotBytesAtOnce) {
      file.write(new_lines_->read(at, std::min(kSnapshotBytesAtOnce, change.to - at)));
    }
  }

  const ScriptTest& test_;
  SnapshotMode mode_;
  std::string path_;
  SnapshotReader stored_;
  Run run_;
  std::optional<ScratchFile> new_lines_;
  std::map<std::string, Change> changes_;  ///< by heading
  std::string note_;
};

}  // namespace

std::unique_ptr<Check> check_of_snapshot(const ScriptTest& test, SnapshotMode mode) {
  return std::make_unique<SnapshotCheck>(test, mode);
}

}  // namespace retap
