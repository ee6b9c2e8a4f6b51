#include "determinism/play_check.hpp"

#include <fmt/core.h>

#include "open/open_input.hpp"
#include "retap/error.hpp"
#include "trace/trace_text.hpp"

namespace retap {

std::string format_divergence(const Divergence& divergence) {
  return fmt::format("frame {} ({}) differs: {}", divergence.frame, format_millis(divergence.time),
                     divergence.what);
}

PlayCheck::PlayCheck(const std::string& take) : take_(take), source_(open_input(take)) {
  // A game that has loaded a checkpoint need not report again what it reported before it.
  const std::optional<PlayInfo>& played = source_->header().play;
  if (played && played->start > Micros{0} && follow_take()) replayed_ = played_;
}

bool PlayCheck::follow_take() {
  while (!records_.empty() || !(records_ = source_->read()).empty()) {
    const Record& record = records_.front();
    records_ = records_.subspan(1);
    if (record.kind != RecordKind::frame_values) continue;
    if (played_.follow(record.text)) return true;
    throw Error({take_},
                fmt::format("the frame at {} has malformed values", format_time(record.time)));
  }
  return false;
}

void PlayCheck::add(const TraceFrame& frame) {
  last_frame_ = {frame.index, frame.time, ""};
  if (divergence_ || !replayed_.add(frame) || !follow_take()) return;
  ++compared_;
  if (std::optional<std::string> what = replayed_.difference(played_, "the take")) {
    divergence_ = Divergence{frame.index, frame.time, std::move(*what)};
  }
}

std::optional<Divergence> PlayCheck::finish() {
  if (!divergence_ && follow_take()) {
    divergence_ = last_frame_;
    divergence_->what = "the game ended there, but went on in the take";
  }
  return divergence_;
}

}  // namespace retap
