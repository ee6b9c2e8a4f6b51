#include "audio/audio_device.hpp"

#include <algorithm>

#include "libc/callers.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

// The game's clock moves in jumps, so the real device is kept this far ahead.
constexpr Uint32 kLeastQueuedMs = 50;
constexpr Uint32 kMostQueuedMs = 250;

Uint32 frame_size(const SDL_AudioSpec& spec) {
  return SDL_AUDIO_BITSIZE(spec.format) / 8 * spec.channels;
}

SDL_AudioSpec completed(SDL_AudioSpec spec) {
  spec.freq = spec.freq > 0 ? spec.freq : 44100;
  spec.format = spec.format != 0 ? spec.format : SDL_AudioFormat{AUDIO_S16SYS};
  spec.channels = spec.channels != 0 ? spec.channels : Uint8{2};
  spec.samples = spec.samples != 0 ? spec.samples : Uint16{2048};
  spec.silence = spec.format == AUDIO_U8 ? 0x80 : 0;
  spec.size = frame_size(spec) * spec.samples;
  return spec;
}

}  // namespace

AudioDevice::AudioDevice(const SDL_AudioSpec& wanted)
    : spec_(completed(wanted)), opened_(timeline::now()), buffer_(spec_.size) {
  if (link::setup().live) {
    const PlatformCall platform;
    SDL_AudioSpec queued_spec = spec_;
    queued_spec.callback = nullptr;
    queued_spec.samples = 512;
    speaker_ = real.OpenAudioDevice(nullptr, 0, &queued_spec, nullptr, 0);
    real.PauseAudioDevice(speaker_, 0);
  }
}

Micros AudioDevice::play() {
  const std::scoped_lock lock(mutex_);
  if (!paused_ && locks_ == 0) {
    fill_buffer();
    sound_buffer();
  }
  return opened_ + Micros{++buffers_played_ * spec_.samples * Micros::period::den / spec_.freq};
}

void AudioDevice::fill_buffer() {
  std::ranges::fill(buffer_, spec_.silence);
  if (spec_.callback != nullptr) {
    spec_.callback(spec_.userdata, buffer_.data(), static_cast<int>(buffer_.size()));
    return;
  }
  const auto end = queue_.begin() + std::min(std::ssize(queue_), std::ssize(buffer_));
  std::copy(queue_.begin(), end, buffer_.begin());
  queue_.erase(queue_.begin(), end);
}

void AudioDevice::sound_buffer() const {
  if (speaker_ == 0) {
    return;
  }
  const auto bytes_in = [&](Uint32 ms) { return spec_.freq * ms / 1000 * frame_size(spec_); };
  const Uint32 waiting = real.GetQueuedAudioSize(speaker_);
  if (waiting == 0) {
    const std::vector<Uint8> silence(bytes_in(kLeastQueuedMs), spec_.silence);
    real.QueueAudio(speaker_, silence.data(), static_cast<Uint32>(silence.size()));
  }
  if (waiting < bytes_in(kMostQueuedMs)) {
    real.QueueAudio(speaker_, buffer_.data(), spec_.size);
  }
}

void AudioDevice::close_speaker() {
  const std::scoped_lock lock(mutex_);
  paused_ = true;
  if (speaker_ != 0 && real.WasInit(SDL_INIT_AUDIO) != 0) {
    as_platform(real.CloseAudioDevice, speaker_);
  }
  speaker_ = 0;
}

void AudioDevice::lock() {
  mutex_.lock();
  ++locks_;
}

void AudioDevice::unlock() {
  const std::scoped_lock lock(mutex_);
  if (locks_ > 0) {
    --locks_;
    mutex_.unlock();
  }
}

void AudioDevice::queue(const Uint8* bytes, Uint32 size) {
  const std::scoped_lock lock(mutex_);
  queue_.insert(queue_.end(), bytes, bytes + size);
}

Uint32 AudioDevice::queued() {
  const std::scoped_lock lock(mutex_);
  return static_cast<Uint32>(queue_.size());
}

void AudioDevice::clear_queue() {
  const std::scoped_lock lock(mutex_);
  queue_.clear();
}

}  // namespace retap::preload
