#include "audio/audio.hpp"

#include <map>
#include <memory>
#include <mutex>

#include "audio/audio_device.hpp"
#include "libc/lasting.hpp"
#include "sdl/real.hpp"
#include "sdl/start.hpp"
#include "time/alarms.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

/// The one that `SDL_OpenAudio` opens, and that the functions with no id use.
constexpr SDL_AudioDeviceID kLegacyDevice = 1;

struct OpenDevice {
  std::shared_ptr<AudioDevice> device;
  int alarm = 0;
};

struct OpenDevices {
  std::mutex mutex;
  std::map<SDL_AudioDeviceID, OpenDevice> by_id;
};

OpenDevice find_device(SDL_AudioDeviceID id) {
  auto& devices = lasting<OpenDevices>();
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
  give(obtained, device->spec());
  auto& devices = lasting<OpenDevices>();
  const std::scoped_lock lock(devices.mutex);
  SDL_AudioDeviceID id = first_id;
  while (devices.by_id.contains(id)) {
    ++id;
  }
  devices.by_id[id] = {device, add_alarm(timeline::now(), [device] { return device->play(); })};
  return id;
}

void close_device(SDL_AudioDeviceID id) {
  remove_alarm(find_device(id).alarm);
  on_device<&AudioDevice::close_speaker>(id);
  const std::scoped_lock lock(lasting<OpenDevices>().mutex);
  lasting<OpenDevices>().by_id.erase(id);
}

SDL_AudioStatus device_status(SDL_AudioDeviceID id) {
  const std::shared_ptr<AudioDevice> device = find_device(id).device;
  if (!device) {
    return SDL_AUDIO_STOPPED;
  }
  return device->paused() ? SDL_AUDIO_PAUSED : SDL_AUDIO_PLAYING;
}

int describe_speaker(SDL_AudioSpec* spec) {
  give(spec, {.freq = 48000, .format = AUDIO_S16SYS, .channels = 2});
  return 0;
}

void replace_legacy_audio(Sdl& sdl) {
  sdl.OpenAudio = [](SDL_AudioSpec* wanted, SDL_AudioSpec* obtained) {
    if (find_device(kLegacyDevice).device) {
      return real.Error(SDL_UNSUPPORTED);
    }
    if (real.WasInit(SDL_INIT_AUDIO) == 0) {
      start_subsystems(SDL_INIT_AUDIO);
    }
    open_device(kLegacyDevice, *wanted, obtained != nullptr ? obtained : wanted);
    return 0;
  };
  sdl.CloseAudio = [] { close_device(kLegacyDevice); };
  sdl.PauseAudio = [](int paused) { on_device<&AudioDevice::pause>(kLegacyDevice, paused != 0); };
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
    timeline::note_empty_poll();  // a game may spin until the queue drains
    const std::shared_ptr<AudioDevice> device = find_device(id).device;
    return device ? device->queued() : 0;
  };
}

}  // namespace

void close_all_audio() {
  while (!lasting<OpenDevices>().by_id.empty()) {
    close_device(lasting<OpenDevices>().by_id.begin()->first);
  }
}

void replace_audio(Sdl& sdl) {
  sdl.GetCurrentAudioDriver = [] { return real.WasInit(SDL_INIT_AUDIO) != 0 ? "retap" : nullptr; };
  sdl.GetNumAudioDevices = [](int microphones) { return microphones != 0 ? 0 : 1; };
  sdl.GetAudioDeviceName = [](int, int) { return "retap"; };
  sdl.GetAudioDeviceSpec = [](int, int, SDL_AudioSpec* spec) { return describe_speaker(spec); };
  sdl.GetDefaultAudioInfo = [](char** name, SDL_AudioSpec* spec, int) {
    if (name != nullptr) {
      *name = real.strdup("retap");
    }
    return describe_speaker(spec);
  };
  sdl.OpenAudioDevice = [](const char*, int microphone, const SDL_AudioSpec* wanted,
                           SDL_AudioSpec* obtained, int) -> SDL_AudioDeviceID {
    if (microphone != 0) {
      real.Error(SDL_UNSUPPORTED);
      return 0;
    }
    return open_device(kLegacyDevice + 1, *wanted, obtained);
  };
  sdl.CloseAudioDevice = close_device;
  sdl.PauseAudioDevice = [](SDL_AudioDeviceID id, int paused) {
    on_device<&AudioDevice::pause>(id, paused != 0);
  };
  sdl.GetAudioDeviceStatus = device_status;
  sdl.LockAudioDevice = on_device<&AudioDevice::lock>;
  sdl.UnlockAudioDevice = on_device<&AudioDevice::unlock>;
  replace_legacy_audio(sdl);
  replace_audio_queue(sdl);
}

}  // namespace retap::preload
