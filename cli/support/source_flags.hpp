#pragma once

#include <memory>

#include "live/live_source.hpp"
#include "support/flags.hpp"

namespace retap {

/// The flags that choose the devices to record, and how they are read.
class SourceFlags {
 public:
  void declare(Flags& flags);

  /// `with_game`: a game has the window, so none of our own is opened. Throws `Error`.
  [[nodiscard]] std::unique_ptr<LiveSource> open(bool with_game, const Tell& tell) const;

 private:
  bool grab_mouse_ = false;
};

}  // namespace retap
