// Sound cards that play by the game's clock, so that a sound ends in the same frame on every run.
// Each is a timer that takes one buffer from the game's callback or its queue. In a live run, that
// buffer is also queued on a real device, which the game never sees.

#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

/// The one that `SDL_OpenAudio` opens, and that the functions with no id use.
constexpr SDL_AudioDeviceID kLegacyDevice = 1;

// The game's clock moves in jumps, so the real device is kept this far ahead.
constexpr Uint32 kLeastQueuedMs = 50;
constexpr Uint32 kMostQueuedMs = 250;

Uint32 frame_size(const SDL_AudioSpec& spec) {
  return SDL_AUDIO_BITSIZE(spec.format) / 8 * spec.channels;
}

SDL_AudioSpec with_defaults(SDL_AudioSpec spec) {
  spec.freq = spec.freq > 0 ? spec.freq : 44100;
  spec.format = spec.format != 0 ? spec.format : SDL_AudioFormat{AUDIO_S16SYS};
  spec.channels = spec.channels != 0 ? spec.channels : Uint8{2};
  spec.samples = spec.samples != 0 ? spec.samples : Uint16{2048};
  spec.silence = spec.format == AUDIO_U8 ? 0x80 : 0;
  spec.size = frame_size(spec) * spec.samples;
  return spec;
}

class AudioDevice {
 public:
  /// Gives the game just the format that it asks for.
  explicit AudioDevice(const SDL_AudioSpec& wanted)
      : spec_(with_defaults(wanted)), opened_(runtime::now()), buffer_(spec_.size) {
    if (!runtime::live()) return;
    const PlatformCall platform;
    SDL_AudioSpec queued_spec = spec_;
    queued_spec.callback = nullptr;
    queued_spec.samples = 512;
    speaker_ = real.OpenAudioDevice(nullptr, 0, &queued_spec, nullptr, 0);
    real.PauseAudioDevice(speaker_, 0);
  }

  [[nodiscard]] const SDL_AudioSpec& spec() const { return spec_; }

  void pause(int paused) { paused_ = paused != 0; }
  [[nodiscard]] bool paused() const { return paused_; }

  /// Plays one buffer, and returns when the next is due.
  Micros play() {
    const std::scoped_lock lock(mutex_);
    if (!paused_ && locks_ == 0) {
      fill_buffer();
      send_to_speaker();
    }
    return opened_ + Micros{++buffers_played_ * spec_.samples * Micros::period::den / spec_.freq};
  }

  void close_speaker() {
    const std::scoped_lock lock(mutex_);
    paused_ = true;
    if (speaker_ != 0 && has_started(SDL_INIT_AUDIO)) as_platform(real.CloseAudioDevice, speaker_);
    speaker_ = 0;
  }

  void lock() {
    mutex_.lock();
    ++locks_;
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    if (locks_ > 0) {
      --locks_;
      mutex_.unlock();
    }
  }

  void queue(const Uint8* bytes, Uint32 size) {
    const std::scoped_lock lock(mutex_);
    queue_.insert(queue_.end(), bytes, bytes + size);
  }

  Uint32 queued() {
    const std::scoped_lock lock(mutex_);
    return static_cast<Uint32>(queue_.size());
  }

  void clear_queue() {
    const std::scoped_lock lock(mutex_);
    queue_.clear();
  }

 private:
  void fill_buffer() {
    std::fill(buffer_.begin(), buffer_.end(), spec_.silence);
    if (spec_.callback != nullptr) {
      spec_.callback(spec_.userdata, buffer_.data(), static_cast<int>(buffer_.size()));
      return;
    }
    const auto end = queue_.begin() + std::min(std::ssize(queue_), std::ssize(buffer_));
    std::copy(queue_.begin(), end, buffer_.begin());
    queue_.erase(queue_.begin(), end);
  }

  void send_to_speaker() const {
    if (speaker_ == 0) return;
    const auto bytes_in = [&](Uint32 ms) { return spec_.freq * ms / 1000 * frame_size(spec_); };
    const Uint32 waiting = real.GetQueuedAudioSize(speaker_);
    if (waiting == 0) {
      const std::vector<Uint8> silence(bytes_in(kLeastQueuedMs), spec_.silence);
      real.QueueAudio(speaker_, silence.data(), static_cast<Uint32>(silence.size()));
    }
    if (waiting < bytes_in(kMostQueuedMs)) real.QueueAudio(speaker_, buffer_.data(), spec_.size);
  }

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

struct OpenDevice {
  std::shared_ptr<AudioDevice> device;
  int timer = 0;
};

struct OpenDevices {
  std::mutex mutex;
  std::map<SDL_AudioDeviceID, OpenDevice> by_id;
};

OpenDevice find_device(SDL_AudioDeviceID id) {
  auto& devices = singleton<OpenDevices>();
  const std::scoped_lock lock(devices.mutex);
  const auto found = devices.by_id.find(id);
  return found != devices.by_id.end() ? found->second : OpenDevice{};
}

/// Calls a member of the device, if it is open.
template <auto member, typename... Arguments>
void on_device(SDL_AudioDeviceID id, Arguments... arguments) {
  if (const std::shared_ptr<AudioDevice> device = find_device(id).device) {
    ((*device).*member)(arguments...);
  }
}

SDL_AudioDeviceID open_device(SDL_AudioDeviceID first_id, const SDL_AudioSpec& wanted,
                              SDL_AudioSpec* obtained) {
  const auto device = std::make_shared<AudioDevice>(wanted);
  set_result(obtained, device->spec());
  auto& devices = singleton<OpenDevices>();
  const std::scoped_lock lock(devices.mutex);
  SDL_AudioDeviceID id = first_id;
  while (devices.by_id.contains(id)) ++id;
  const auto play = [device] { return device->play(); };
  devices.by_id[id] = {device,
                       runtime::add_timer(runtime::TimerOwner::library, runtime::now(), play)};
  return id;
}

void close_device(SDL_AudioDeviceID id) {
  runtime::remove_timer(runtime::TimerOwner::library, find_device(id).timer);
  on_device<&AudioDevice::close_speaker>(id);
  const std::scoped_lock lock(singleton<OpenDevices>().mutex);
  singleton<OpenDevices>().by_id.erase(id);
}

SDL_AudioStatus device_status(SDL_AudioDeviceID id) {
  const std::shared_ptr<AudioDevice> device = find_device(id).device;
  if (!device) return SDL_AUDIO_STOPPED;
  return device->paused() ? SDL_AUDIO_PAUSED : SDL_AUDIO_PLAYING;
}

int describe_speaker(SDL_AudioSpec* spec) {
  set_result(spec, {.freq = 48000, .format = AUDIO_S16SYS, .channels = 2});
  return 0;
}

void replace_legacy_audio(Sdl& sdl) {
  sdl.OpenAudio = [](SDL_AudioSpec* wanted, SDL_AudioSpec* obtained) {
    if (find_device(kLegacyDevice).device) return unsupported();
    if (!has_started(SDL_INIT_AUDIO)) start_subsystems(SDL_INIT_AUDIO);
    open_device(kLegacyDevice, *wanted, obtained != nullptr ? obtained : wanted);
    return 0;
  };
  sdl.CloseAudio = [] { close_device(kLegacyDevice); };
  sdl.PauseAudio = [](int paused) { on_device<&AudioDevice::pause>(kLegacyDevice, paused); };
  sdl.GetAudioStatus = [] { return device_status(kLegacyDevice); };
  sdl.LockAudio = [] { on_device<&AudioDevice::lock>(kLegacyDevice); };
  sdl.UnlockAudio = [] { on_device<&AudioDevice::unlock>(kLegacyDevice); };
  sdl.MixAudio = [](Uint8* into, const Uint8* from, Uint32 size, int volume) {
    if (const std::shared_ptr<AudioDevice> device = find_device(kLegacyDevice).device) {
      real.MixAudioFormat(into, from, device->spec().format, size, volume);
    }
  };
}

void replace_audio_queue(Sdl& sdl) {
  sdl.QueueAudio = [](SDL_AudioDeviceID id, const void* bytes, Uint32 size) {
    on_device<&AudioDevice::queue>(id, static_cast<const Uint8*>(bytes), size);
    return 0;
  };
  sdl.ClearQueuedAudio = on_device<&AudioDevice::clear_queue>;
  sdl.GetQueuedAudioSize = [](SDL_AudioDeviceID id) {
    runtime::note_empty_poll();  // a game may spin until the queue drains
    const std::shared_ptr<AudioDevice> device = find_device(id).device;
    return device ? device->queued() : 0;
  };
}

}  // namespace

void close_all_audio() {
  while (!singleton<OpenDevices>().by_id.empty()) {
    close_device(singleton<OpenDevices>().by_id.begin()->first);
  }
}

void replace_audio(Sdl& sdl) {
  sdl.GetCurrentAudioDriver = [] { return has_started(SDL_INIT_AUDIO) ? "retap" : nullptr; };
  sdl.GetNumAudioDevices = [](int microphones) { return microphones != 0 ? 0 : 1; };
  sdl.GetAudioDeviceName = [](int, int) { return "retap"; };
  sdl.GetAudioDeviceSpec = [](int, int, SDL_AudioSpec* spec) { return describe_speaker(spec); };
  sdl.GetDefaultAudioInfo = [](char** name, SDL_AudioSpec* spec, int) {
    if (name != nullptr) *name = real.strdup("retap");
    return describe_speaker(spec);
  };
  sdl.OpenAudioDevice = [](const char*, int microphone, const SDL_AudioSpec* wanted,
                           SDL_AudioSpec* obtained, int) -> SDL_AudioDeviceID {
    if (microphone != 0) {
      unsupported();
      return 0;
    }
    return open_device(kLegacyDevice + 1, *wanted, obtained);
  };
  sdl.CloseAudioDevice = close_device;
  sdl.PauseAudioDevice = on_device<&AudioDevice::pause>;
  sdl.GetAudioDeviceStatus = device_status;
  sdl.LockAudioDevice = on_device<&AudioDevice::lock>;
  sdl.UnlockAudioDevice = on_device<&AudioDevice::unlock>;
  replace_legacy_audio(sdl);
  replace_audio_queue(sdl);
}

}  // namespace retap::preload::sdl2
