#pragma once

#include <csignal>
#include <stdexcept>
#include <string>

#include "live/rigs/transcript.hpp"
#include "support/process.hpp"

namespace retap::test {

/// A `retap record -o a.take`, which is recording by the time that it is constructed.
class RecorderProcess : public Process {
 public:
  RecorderProcess(const Scratch& scratch, const std::string& command)
      : Process(scratch, command + " -o a.take"), take_(scratch.path("a.take")) {
    await("recording to");
  }

  void await(const std::string& text) const {
    if (!says(text)) throw std::runtime_error("retap never said \"" + text + "\", only:\n" + err());
  }

  Recorded stop(int signal_number = SIGINT) {
    const Outcome outcome = end_with(signal_number);
    if (outcome.status != 0) throw std::runtime_error("retap failed:\n" + outcome.err);
    return read_recorded(take_);
  }

 private:
  std::string take_;
};

/// What `retap recover` makes of `a.take`, less the gap that may mark its end. Nothing, if it finds
/// no take there yet.
inline Recorded recover_recording(const Scratch& scratch) {
  if (scratch.retap({"recover", "a.take", "-o", "b.take", "--force"}).status != 0) return {};
  Recorded recovered = read_recorded(scratch.path("b.take"));
  while (!recovered.records.empty() && recovered.records.back().kind == RecordKind::gap) {
    recovered.records.pop_back();
  }
  return recovered;
}

}  // namespace retap::test
