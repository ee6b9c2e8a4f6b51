#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "retap/output.hpp"
#include "retap/sample.hpp"

/// The game's end of docs/protocol.md. Any thread may call these. If retap is gone, the
/// process ends.
namespace retap::preload::link {

struct Setup {
  bool live = false;
  int display_width = 0;
  int display_height = 0;
  std::map<std::string, std::string> settings;
  Micros frozen_after{};  ///< of the game's clock, with no present and no look at its events
};

void connect();
const Setup& setup();

/// Called about every millisecond while a live run waits for the wall clock.
void while_waiting(void (*task)());

/// Ends the current frame, if there is one, and returns the time of the next; or nothing, if the
/// run is over.
std::optional<Micros> next_frame(std::optional<Micros> end);
std::vector<Sample> pull(Micros time);
void capture(const Sample& sample);
void output(const Output& output);
/// Where a picture of this size is put, before `picture` hands it over.
std::span<std::uint32_t> room_for_picture(int width, int height);
void picture(int width, int height);

using Fields = std::map<std::string, std::variant<std::string, std::int64_t, double>>;

/// Any message that needs no answer.
void tell(const Fields& message);

/// The run is over.
[[noreturn]] void end_process();

/// Fails the run. `reason` goes on from "the game".
[[noreturn]] void fail(const std::string& reason);

/// The player closed the window.
[[noreturn]] void leave();
[[noreturn]] void refuse(const std::string& reason);

}  // namespace retap::preload::link
