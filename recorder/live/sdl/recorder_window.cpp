#include "live/sdl/recorder_window.hpp"

#include <string_view>

namespace retap {
namespace {

constexpr int kWindowWidth = 640;
constexpr int kWindowHeight = 480;

bool is_set(const char* variable) {
  const char* value = SDL_getenv(variable);
  return value != nullptr && *value != '\0';
}

bool video_driver_is(std::string_view name) { return SDL_GetCurrentVideoDriver() == name; }

std::nullptr_t without_window(const Tell& tell, const std::string& cause) {
  tell("the keyboard and the mouse need a display, so only pads are read: " + cause);
  return nullptr;
}

}  // namespace

std::unique_ptr<SdlSubsystem> open_display(const Tell& tell) {
  // Left to itself, SDL would take over the text console, or open a window that nobody can see.
  if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
    return without_window(tell, "DISPLAY is not set");
  }
  auto video = std::make_unique<SdlSubsystem>(SDL_INIT_VIDEO);
  if (!video->started()) return without_window(tell, SDL_GetError());
  if (video_driver_is("x11") || video_driver_is("wayland")) return video;
  return without_window(tell, std::string("SDL2's video driver is ") + SDL_GetCurrentVideoDriver());
}

std::unique_ptr<RecorderWindow> RecorderWindow::open(const SdlSourceOptions& options) {
  auto opened = std::make_unique<RecorderWindow>();
  opened->display_ = open_display(options.tell);
  if (!opened->display_) return nullptr;

  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // One flat colour is not worth loading OpenGL for. Wayland has no other way.
  if (video_driver_is("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  opened->window_.reset(SDL_CreateWindow("retap: play here, and close this window to stop",
                                         SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         kWindowWidth, kWindowHeight, SDL_WINDOW_RESIZABLE));
  if (!opened->window_) return without_window(options.tell, SDL_GetError());
  SDL_StopTextInput();  // an input method would keep keys for itself
  if (options.grab_mouse && SDL_SetRelativeMouseMode(SDL_TRUE) != 0) {
    options.tell(std::string("the mouse cannot be grabbed: ") + SDL_GetError());
  }
  opened->draw();
  return opened;
}

void RecorderWindow::draw() {
  SDL_Surface* surface = SDL_GetWindowSurface(window_.get());
  if (surface == nullptr) return;
  SDL_FillRect(surface, nullptr, SDL_MapRGB(surface->format, 0x60, 0x18, 0x18));
  SDL_UpdateWindowSurface(window_.get());
}

}  // namespace retap
