#include <fmt/core.h>

#include "expect/checks.hpp"
#include "expect/snapshot_file.hpp"
#include "files/output_file.hpp"
#include "latency/lineage.hpp"
#include "logs/scanner.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

class SnapshotCheck final : public Check {
 public:
  SnapshotCheck(const ScriptTest& test, SnapshotMode mode)
      : test_(test), mode_(mode), path_(snapshot_path(test)), runs_(read_snapshot(path_)) {}

  void begin(const RunView& run) override {
    const std::string heading = format_case(run.run);
    const auto stored = runs_.find(heading);
    run_ = {heading, stored == runs_.end() ? nullptr : &stored->second};
  }

  void add(const TraceFrame& frame) override {
    if (frame.loading) {
      run_.first_frame = frame.index + 1;
      run_.origin = frame.time;
      return;
    }
    for (const TraceEvent& event : frame.events) {
      const std::string* cause = run_.names.find(event.cause);
      add_line(focus_on(event), format_event(event) + (cause != nullptr ? " <- " + *cause : ""),
               event.step);
      run_.names.remember(event.id, format_event_pattern({event.stage, event.name}));
    }
    for (const TraceValue& value : frame.values) {
      add_line({.frame = frame.index, .time = frame.time, .step = value.step, .value = value.name},
               quote_if_needed(value.name) + " = " + format_value(value.value), value.step);
    }
  }

  std::optional<Miss> end() override {
    if (run_.lines.empty()) return Miss{"a trace to keep in " + path_, "the trace is empty"};
    if (!run_.miss && run_.lines.size() < run_.stored->size()) {
      run_.miss = Miss{stored_line(), "the end of the trace", run_.last};
    }
    if (!run_.miss) return std::nullopt;
    differs_ = true;
    runs_[run_.heading] = std::move(run_.lines);
    return mode_ == SnapshotMode::accept ? std::nullopt : run_.miss;
  }

  std::optional<Disagreement> conclude(bool whole) override {
    if (mode_ == SnapshotMode::compare || !whole) return std::nullopt;
    const std::string candidate = path_ + ".new";
    if (differs_ && mode_ == SnapshotMode::candidate) {
      write_report(candidate, format_snapshot(runs_, test_));
      note_ = "the new trace is in " + candidate;
      return std::nullopt;
    }
    if (differs_) {
      OutputFile(path_, FileRole::snapshot).commit(format_snapshot(runs_, test_));
      note_ = "wrote " + path_;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string note() const override { return note_; }

 private:
  struct Run {
    std::string heading{};
    const std::vector<std::string>* stored = nullptr;
    std::vector<std::string> lines{};
    /// Causes go by name, since one more event would change every later id.
    Lineage<std::string> names{};
    // Loading takes a different time in each run, so frames and times count from its end.
    std::int64_t first_frame = 0;
    Micros origin{};
    Focus last{};
    std::optional<Miss> miss{};
  };

  /// What the snapshot has in the place of the next line.
  [[nodiscard]] std::string stored_line() const {
    if (run_.stored == nullptr) return "a snapshot of this run in " + path_;
    return run_.lines.size() < run_.stored->size() ? (*run_.stored)[run_.lines.size()]
                                                   : "the end of the trace";
  }

  void add_line(const Focus& focus, const std::string& what, std::optional<std::int64_t> step) {
    const std::string line = fmt::format("frame {} {} {}{}", *focus.frame - run_.first_frame,
                                         format_millis(focus.time - run_.origin), trim_blanks(what),
                                         step ? fmt::format(" (step {})", *step) : "");
    if (!run_.miss && line != stored_line()) {
      run_.miss = run_.stored == nullptr ? Miss{stored_line(), "there is none yet"}
                                         : Miss{stored_line(), line, focus};
    }
    run_.last = focus;
    run_.lines.push_back(line);
  }

  const ScriptTest& test_;
  SnapshotMode mode_;
  std::string path_;
  SnapshotRuns runs_;
  Run run_;
  bool differs_ = false;
  std::string note_;
};

}  // namespace

std::unique_ptr<Check> check_of_snapshot(const ScriptTest& test, SnapshotMode mode) {
  return std::make_unique<SnapshotCheck>(test, mode);
}

}  // namespace retap
