#pragma once

#include <memory>

#include "live/live_source.hpp"
#include "support/flags.hpp"

namespace retap {

inline constexpr const char* kSourceHelp =
    "sdl (the default), or evdev for the kernel's time stamps";

/// Whether `--source` names evdev. Throws `Error` if it names no source.
bool is_evdev(const std::string& source);

/// The flags that choose the devices to record, and how they are read.
class SourceFlags {
 public:
  void declare(Flags& flags);
  void note_inputs() const;

  /// `with_game`: a game has the window, so none of our own is opened. Throws `Error`.
  [[nodiscard]] std::unique_ptr<LiveSource> open(bool with_game, const Tell& tell) const;

 private:
  std::string source_;
  std::vector<std::string> devices_;
  std::vector<std::string> keys_;
  std::string keys_from_;
  bool grab_mouse_ = false;
};

}  // namespace retap
