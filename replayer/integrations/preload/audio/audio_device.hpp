#pragma once

#include <SDL.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "retap/time.hpp"

namespace retap::preload {

/// A sound card that plays by the game's clock, so that a sound ends in the same frame on every
/// run. In a live run, what it plays is also queued on a real device.
class AudioDevice {
 public:
  /// Gives the game just the format that it asks for.
  explicit AudioDevice(const SDL_AudioSpec& wanted);

  [[nodiscard]] const SDL_AudioSpec& spec() const { return spec_; }

  /// Plays one buffer, and returns when the next is due.
  Micros play();
  void close_speaker();

  void pause(bool paused) { paused_ = paused; }
  [[nodiscard]] bool paused() const { return paused_; }

  void lock();
  void unlock();

  void queue(const Uint8* bytes, Uint32 size);
  Uint32 queued();
  void clear_queue();

 private:
  void fill_buffer();
  void sound_buffer() const;

  SDL_AudioSpec spec_;
  SDL_AudioDeviceID speaker_ = 0;
  Micros opened_;
  std::int64_t buffers_played_ = 0;
  std::atomic<bool> paused_ = true;
  std::recursive_mutex mutex_;
  int locks_ = 0;
  std::vector<Uint8> buffer_;
  std::deque<Uint8> queue_;
};

}  // namespace retap::preload
