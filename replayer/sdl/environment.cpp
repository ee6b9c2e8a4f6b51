#include "sdl/environment.hpp"

#include <cstdlib>
#include <filesystem>

#include "integrations/preload/link/environment.hpp"
#include "sdl/preload_library.hpp"

namespace retap {
namespace {

bool has_sound() {
  return std::filesystem::exists("/dev/snd") || std::getenv("PULSE_SERVER") != nullptr;
}

}  // namespace

std::map<std::string, std::string> sdl_environment(const GameSetup& setup,
                                                   const std::string& picture_path) {
  const std::filesystem::path library = find_preload_library();
  std::map<std::string, std::string> variables{
      {"SDL_DYNAMIC_API", library},
      {preload::kSeedVariable, std::to_string(setup.seed)},
      {preload::kDateVariable, std::to_string(setup.date)},
      {preload::kPictureVariable, picture_path},
      // The same pixels, with a display or without.
      {"SDL_RENDER_DRIVER", "software"},
      {"SDL_RENDER_VSYNC", "0"},
      {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
      {"LIBGL_ALWAYS_SOFTWARE", "1"},
      {"MESA_SHADER_CACHE_DISABLE", "true"},
      // A replay draws through EGL, and a play through GLX can give other pixels.
      {"SDL_VIDEO_X11_FORCE_EGL", "1"},
      // The game's pads are virtual, and so is its focus.
      {"SDL_JOYSTICK_HIDAPI", "0"},
      {"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1"},
      {"SDL_NO_SIGNAL_HANDLERS", "1"},
      // The same text.
      {"TZ", "UTC"},
      {"LC_ALL", "C.UTF-8"},
      {"LANG", "C.UTF-8"},
      {"LANGUAGE", ""},
      {"PYTHONUNBUFFERED", "1"}};
  variables.merge(preloading(library));
  if (!setup.live)
    variables.insert({{"SDL_VIDEODRIVER", "offscreen"}, {"SDL_AUDIODRIVER", "dummy"}});
  // A game whose OpenAL fails to open takes another course than in a replay, where it opens.
  if (!setup.live || !has_sound()) variables["ALSOFT_DRIVERS"] = "null";
  return variables;
}

bool has_display() {
  return std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr ||
         std::getenv("SDL_VIDEODRIVER") != nullptr;
}

}  // namespace retap
