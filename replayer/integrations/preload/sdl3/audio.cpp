// A sound card that plays by the game's clock, so that a sound ends in the same frame on every run.
//
// Each device that the game opens is a timer, which takes one buffer from each stream that is bound
// to it. The streams are SDL's own, and so are their conversions and callbacks. In a live run, the
// mix is also put on a real device, which the game never sees.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

// The low bits of an id say that it plays, and that it is physical.
constexpr Id kSpeaker = 0b111;
constexpr Id kFirstOpened = 0b1001;
constexpr Id kIdStep = 0b100;

constexpr AudioSpec kSpeakerSpec{kAudioS16, 2, 44100};
constexpr int kUsualFrames = 1024;

// The game's clock moves in jumps, so the real device is kept this far ahead.
constexpr int kLeastQueuedMs = 50;
constexpr int kMostQueuedMs = 250;

struct Device {
  AudioSpec spec;
  int frames = kUsualFrames;
  Micros opened = runtime::now();
  std::int64_t buffers_played = 0;
  int timer = 0;
  bool is_paused = false;
  float gain = 1;
  PostmixCallback postmix = nullptr;
  void* postmix_data = nullptr;
  std::vector<AudioStream*> streams{};
  AudioStream* own_stream = nullptr;  ///< that opened it, and closes it
  AudioStream* speaker = nullptr;

  [[nodiscard]] AudioSpec mix_spec() const { return {kAudioF32, spec.channels, spec.frequency}; }
};

/// Its mutex is never held while a stream is locked or calls back, since a game locks a stream
/// first.
struct Audio {
  std::recursive_mutex mutex;
  std::map<Id, std::shared_ptr<Device>> devices;
  std::map<AudioStream*, int> locks;  ///< that the game's thread holds
  Id next_id = kFirstOpened;
};

std::scoped_lock<std::recursive_mutex> lock_audio() {
  return std::scoped_lock(singleton<Audio>().mutex);
}

/// Calls `use` on an open device. False if there is none.
bool with_device(Id id, const std::function<void(Device&)>& use) {
  const auto lock = lock_audio();
  const auto found = singleton<Audio>().devices.find(id);
  if (found == singleton<Audio>().devices.end())
    return fail_with("Invalid audio device instance ID");
  use(*found->second);
  return true;
}

Id device_of(AudioStream* stream) {
  const auto lock = lock_audio();
  for (const auto& [id, device] : singleton<Audio>().devices) {
    if (std::ranges::count(device->streams, stream) > 0) return id;
  }
  return 0;
}

void send_to_speaker(const Device& device, std::span<const float> mix) {
  if (device.speaker == nullptr) return;
  const auto samples_in = [&](int ms) {
    return device.spec.frequency * ms / 1000 * device.spec.channels;
  };
  const auto put = [&](std::span<const float> samples) {
    real.PutAudioStreamData(device.speaker, samples.data(), static_cast<int>(samples.size_bytes()));
  };
  const int waiting = real.GetAudioStreamQueued(device.speaker) / static_cast<int>(sizeof(float));
  if (waiting == 0) put(std::vector<float>(samples_in(kLeastQueuedMs)));
  if (waiting < samples_in(kMostQueuedMs)) put(mix);
}

void play_buffer(Id id, const Device& device) {
  std::vector<float> mix(static_cast<std::size_t>(device.frames) * device.spec.channels);
  std::vector<float> part(mix.size());
  const auto bytes = static_cast<int>(mix.size() * sizeof(float));
  for (AudioStream* stream : device.streams) {
    // An earlier callback may have destroyed it. The game may also be sleeping with it locked.
    if (device_of(stream) != id || singleton<Audio>().locks.contains(stream)) continue;
    const int got = std::max(real.GetAudioStreamData(stream, part.data(), bytes), 0);
    for (std::size_t index = 0; index < got / sizeof(float); ++index)
      mix[index] += device.gain * part[index];
  }
  const AudioSpec spec = device.mix_spec();
  if (device.postmix != nullptr) device.postmix(device.postmix_data, &spec, mix.data(), bytes);
  with_device(id, [&](const Device& still_open) { send_to_speaker(still_open, mix); });
}

/// Returns when the next buffer is due.
Micros play(Id id) {
  Device now;
  if (!with_device(id, [&](Device& device) {
        ++device.buffers_played;
        now = device;
      })) {
    return kNever;
  }
  if (!now.is_paused) play_buffer(id, now);
  return now.opened +
         Micros{now.buffers_played * now.frames * Micros::period::den / now.spec.frequency};
}

Id open_device(Id wanted, const AudioSpec* asked) {
  if (!has_started(kInitAudio) || (wanted & 1) == 0) {
    fail_with(has_started(kInitAudio) ? "No default audio device available"
                                      : "Audio subsystem is not initialized");
    return 0;
  }
  const auto device = std::make_shared<Device>();
  const AudioSpec given = asked != nullptr ? *asked : kSpeakerSpec;
  constexpr int kBitsOfFormat = 0xff;
  device->spec = {(given.format & kBitsOfFormat) > (kSpeakerSpec.format & kBitsOfFormat)
                      ? given.format
                      : kSpeakerSpec.format,
                  std::max(given.channels, kSpeakerSpec.channels),
                  std::max(given.frequency, kSpeakerSpec.frequency)};
  if (const char* hint = real.GetHint("SDL_AUDIO_DEVICE_SAMPLE_FRAMES");
      hint != nullptr && std::atoi(hint) > 0)
    device->frames = std::atoi(hint);
  if (runtime::live()) {
    const PlatformCall platform;
    const AudioSpec spec = device->mix_spec();
    device->speaker = real.OpenAudioDeviceStream(kDefaultSpeaker, &spec, nullptr, nullptr);
    real.ResumeAudioStreamDevice(device->speaker);
  }
  const auto lock = lock_audio();
  const Id id = std::exchange(singleton<Audio>().next_id, singleton<Audio>().next_id + kIdStep);
  singleton<Audio>().devices[id] = device;
  device->timer =
      runtime::add_timer(runtime::TimerOwner::library, runtime::now(), [id] { return play(id); });
  return id;
}

void close_device(Id id) {
  const auto lock = lock_audio();
  const auto closed = singleton<Audio>().devices.extract(id);
  if (closed.empty()) return;
  runtime::remove_timer(runtime::TimerOwner::library, closed.mapped()->timer);
  if (has_started(kInitAudio)) as_platform(real.DestroyAudioStream, closed.mapped()->speaker);
}

bool bind_streams(Id id, AudioStream* const* streams, int count) {
  AudioSpec spec;
  if (!with_device(id, [&](const Device& device) { spec = device.mix_spec(); })) return false;
  for (AudioStream* stream : std::span(streams, count)) {
    if (device_of(stream) != 0) return fail_with("Stream is already bound to a device");
    if (!real.SetAudioStreamFormat(stream, nullptr, &spec)) return false;
    with_device(id, [&](Device& device) { device.streams.push_back(stream); });
  }
  return true;
}

void unbind_streams(AudioStream* const* streams, int count) {
  const auto lock = lock_audio();
  for (AudioStream* stream : std::span(streams, count)) {
    for (const auto& [id, device] : singleton<Audio>().devices) std::erase(device->streams, stream);
  }
}

AudioStream* open_stream(Id wanted, const AudioSpec* spec, StreamCallback callback, void* data) {
  const Id id = open_device(wanted, spec);
  if (id == 0) return nullptr;
  AudioStream* stream = real.CreateAudioStream(spec != nullptr ? spec : &kSpeakerSpec, nullptr);
  with_device(id, [&](Device& device) {
    device.is_paused = true;
    device.own_stream = stream;
  });
  if (stream != nullptr && real.SetAudioStreamGetCallback(stream, callback, data) &&
      bind_streams(id, &stream, 1))
    return stream;
  close_device(id);
  return nullptr;
}

void destroy_stream(AudioStream* stream) {
  if (const Id id = device_of(stream)) {
    bool is_own = false;
    with_device(id, [&](const Device& device) { is_own = device.own_stream == stream; });
    unbind_streams(&stream, 1);
    if (is_own) close_device(id);
  }
  real.DestroyAudioStream(stream);
}

template <int change>
bool count_lock(AudioStream* stream) {
  auto& locks = singleton<Audio>().locks;
  if (runtime::on_game_thread()) {
    locks[stream] += change;
    if (locks[stream] <= 0) locks.erase(stream);
  }
  return change > 0 ? real.LockAudioStream(stream) : real.UnlockAudioStream(stream);
}

template <bool paused>
bool set_paused(Id id) {
  return with_device(id, [](Device& device) { device.is_paused = paused; });
}

bool is_paused(Id id) {
  bool paused = false;
  with_device(id, [&](const Device& device) { paused = device.is_paused; });
  return paused;
}

bool describe_device(Id id, AudioSpec* spec, int* frames) {
  const auto describe = [&](const Device& device) {
    set_result(spec, device.spec);
    set_result(frames, device.frames);
  };
  if (id != kSpeaker && id != kDefaultSpeaker) return with_device(id, describe);
  describe({kSpeakerSpec});
  return true;
}

void replace_devices(Sdl& sdl) {
  sdl.GetCurrentAudioDriver = [] { return has_started(kInitAudio) ? "retap" : nullptr; };
  sdl.GetAudioPlaybackDevices = [](int* count) { return id_list({{kSpeaker}}, count); };
  sdl.GetAudioRecordingDevices = [](int* count) { return id_list({}, count); };
  sdl.GetAudioDeviceName = [](Id) { return "retap"; };
  sdl.GetAudioDeviceFormat = describe_device;
  sdl.GetAudioDeviceChannelMap = [](Id, int* count) -> int* {
    set_result(count, 0);
    return nullptr;
  };
  sdl.OpenAudioDevice = open_device;
  sdl.CloseAudioDevice = close_device;
  sdl.PauseAudioDevice = set_paused<true>;
  sdl.ResumeAudioDevice = set_paused<false>;
  sdl.AudioDevicePaused = is_paused;
  sdl.SetAudioDeviceGain = [](Id id, float gain) {
    return with_device(id, [&](Device& device) { device.gain = gain; });
  };
  sdl.GetAudioDeviceGain = [](Id id) {
    float gain = -1;
    with_device(id, [&](const Device& device) { gain = device.gain; });
    return gain;
  };
  sdl.SetAudioPostmixCallback = [](Id id, PostmixCallback callback, void* data) {
    return with_device(id, [&](Device& device) {
      device.postmix = callback;
      device.postmix_data = data;
    });
  };
}

void replace_streams(Sdl& sdl) {
  sdl.OpenAudioDeviceStream = open_stream;
  sdl.DestroyAudioStream = destroy_stream;
  sdl.BindAudioStreams = bind_streams;
  sdl.BindAudioStream = [](Id id, AudioStream* stream) { return bind_streams(id, &stream, 1); };
  sdl.UnbindAudioStreams = unbind_streams;
  sdl.UnbindAudioStream = [](AudioStream* stream) { unbind_streams(&stream, 1); };
  sdl.GetAudioStreamDevice = device_of;
  sdl.PauseAudioStreamDevice = [](AudioStream* stream) {
    return set_paused<true>(device_of(stream));
  };
  sdl.ResumeAudioStreamDevice = [](AudioStream* stream) {
    return set_paused<false>(device_of(stream));
  };
  sdl.AudioStreamDevicePaused = [](AudioStream* stream) { return is_paused(device_of(stream)); };
  sdl.LockAudioStream = count_lock<1>;
  sdl.UnlockAudioStream = count_lock<-1>;
  sdl.SetAudioStreamFormat = [](AudioStream* stream, const AudioSpec* from, const AudioSpec* to) {
    return real.SetAudioStreamFormat(stream, from, device_of(stream) == 0 ? to : nullptr);
  };
  sdl.GetAudioStreamQueued = [](AudioStream* stream) {
    runtime::note_empty_poll();  // a game may spin until it drains
    return real.GetAudioStreamQueued(stream);
  };
}

}  // namespace

void announce_speaker() { post(DeviceEvent{{kAudioDeviceAdded}, kSpeaker}); }

void close_all_audio() {
  const auto lock = lock_audio();
  while (!singleton<Audio>().devices.empty())
    close_device(singleton<Audio>().devices.begin()->first);
}

void replace_audio(Sdl& sdl) {
  replace_devices(sdl);
  replace_streams(sdl);
}

}  // namespace retap::preload::sdl3
