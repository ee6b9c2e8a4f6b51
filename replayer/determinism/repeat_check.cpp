#include "determinism/repeat_check.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "retap/error.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

std::string events_line(const TraceFrame& frame, Micros origin) {
  std::string line;
  for (const TraceEvent& event : frame.events) {
    line += fmt::format("{}{} at {}", line.empty() ? "" : ", ", format_event(event),
                        format_millis(event.time - origin));
  }
  return (line.empty() ? "no event" : line) + '\n';
}

[[noreturn]] void fail_to_keep() {
  throw Error(
      fmt::format("cannot keep the first run in a temporary file: {}", std::strerror(errno)));
}

}  // namespace

RepeatCheck::RepeatCheck() : file_(std::tmpfile(), &std::fclose) {
  if (!file_) fail_to_keep();
}

void RepeatCheck::add_first(const TraceFrame& frame) {
  const std::optional<std::string> digest = first_.values.add(frame);
  if (!digest) {
    first_.origin = frame.time;
  } else if (std::fputs((*digest + events_line(frame, first_.origin)).c_str(), file_.get()) < 0) {
    fail_to_keep();
  }
}

void RepeatCheck::start_second() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail_to_keep();
}

std::optional<std::string> RepeatCheck::read_line() {
  std::string line;
  for (int byte = 0; byte != '\n';) {
    byte = std::fgetc(file_.get());
    if (byte == EOF) return std::nullopt;
    line += static_cast<char>(byte);
  }
  return line;
}

std::optional<std::string> RepeatCheck::compare(const TraceFrame& frame) {
  const std::optional<std::string> digest = read_line();
  if (!digest) return "the first run had ended by then";
  first_.values.follow(*digest);
  if (auto what = second_.values.difference(first_.values, "the first run")) return what;
  std::string before = read_line().value_or("\n");
  std::string now = events_line(frame, second_.origin);
  if (now == before) return std::nullopt;
  now.pop_back();
  before.pop_back();
  return fmt::format("it has {}, but had {} in the first run", now, before);
}

void RepeatCheck::add_second(const TraceFrame& frame) {
  if (divergence_) return;
  last_frame_ = {frame.index, frame.time, ""};
  if (!second_.values.add(frame)) {
    second_.origin = frame.time;
  } else if (std::optional<std::string> what = compare(frame)) {
    divergence_ = Divergence{frame.index, frame.time, std::move(*what)};
  }
}

std::optional<Divergence> RepeatCheck::finish() {
  if (!divergence_ && read_line()) {
    divergence_ = last_frame_;
    divergence_->what = "the game ended there, but went on in the first run";
  }
  return divergence_;
}

}  // namespace retap
