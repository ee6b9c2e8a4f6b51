// A game that plays a tone of half a second through OpenAL, and prints when it has ended. With
// LOADS_OPENAL it is not linked to OpenAL, and loads it itself. Its argument is a mode.

#define SDL_DISABLE_IMMINTRIN_H
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <SDL.h>
#include <dlfcn.h>

#include <cstdio>
#include <string>
#include <vector>

#ifdef LOADS_OPENAL
#define AL(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libopenal.so.1", RTLD_LAZY), #name))
#else
#define AL(name) name
#endif

namespace {

unsigned play_tone() {
  constexpr int kFrequency = 22050;
  std::vector<std::int16_t> tone(kFrequency / 2);
  for (std::size_t at = 0; at < tone.size(); ++at) tone[at] = at / 25 % 2 == 0 ? 16000 : -16000;
  unsigned buffer = 0;
  unsigned source = 0;
  AL(alGenBuffers)(1, &buffer);
  AL(alBufferData)(buffer, AL_FORMAT_MONO16, tone.data(), kFrequency, kFrequency);
  AL(alGenSources)(1, &source);
  AL(alSourceQueueBuffers)(source, 1, &buffer);
  AL(alSourcePlay)(source);
  return source;
}

bool is_playing(unsigned source) {
  int state = 0;
  AL(alGetSourcei)(source, AL_SOURCE_STATE, &state);
  return state == AL_PLAYING;
}

void call_extension(ALCdevice* device, const char* name) {
  reinterpret_cast<LPALCDEVICEPAUSESOFT>(AL(alcGetProcAddress)(device, name))(device);
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  // Before SDL, and so before the run has started.
  ALCdevice* device = AL(alcOpenDevice)(AL(alcGetString)(nullptr, ALC_DEFAULT_DEVICE_SPECIFIER));
  ALCcontext* context = AL(alcCreateContext)(device, nullptr);
  AL(alcMakeContextCurrent)(context);
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Window* window = SDL_CreateWindow("openal", 0, 0, 16, 16, 0);
  const auto present = [&] {
    SDL_PumpEvents();
    const Uint32 colour = SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_SPACE];
    SDL_FillRect(SDL_GetWindowSurface(window), nullptr, colour);
    SDL_UpdateWindowSurface(window);
  };

  const unsigned source = play_tone();
  if (mode == "pause") {
    call_extension(device, "alcDevicePauseSOFT");
    SDL_Delay(200);
    call_extension(device, "alcDeviceResumeSOFT");
  }
  while (is_playing(source)) {
    if (mode != "spin") present();
  }
  std::printf("ended at %u\n", SDL_GetTicks());
  while (SDL_GetTicks() < 1500) present();
  AL(alcMakeContextCurrent)(nullptr);
  AL(alcDestroyContext)(context);
  AL(alcCloseDevice)(device);
}
