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

/// The variable's value with `first` put before it.
std::string prepended(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return rest != nullptr && *rest != '\0' ? first + ':' + rest : first;
}

}  // namespace

std::map<std::string, std::string> sdl_environment(const GameSetup& setup,
                                                   const std::string& picture_path) {
  // LD_PRELOAD cannot hold a path with a space in it, but LD_LIBRARY_PATH can.
  const std::filesystem::path library = find_preload_library();
  const bool has_space = library.string().find(' ') != std::string::npos;
  std::map<std::string, std::string> variables{
      {"LD_PRELOAD", prepended("LD_PRELOAD", has_space ? library.filename() : library)},
      {"SDL_DYNAMIC_API", library},
      {"ASAN_OPTIONS", prepended("ASAN_OPTIONS", "verify_asan_link_order=0")},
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
  if (has_space) variables["LD_LIBRARY_PATH"] = prepended("LD_LIBRARY_PATH", library.parent_path());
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
