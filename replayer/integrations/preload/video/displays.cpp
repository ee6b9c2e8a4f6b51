#include "video/displays.hpp"

#include <array>
#include <vector>

#include "link/link.hpp"
#include "sdl/real.hpp"

namespace retap::preload {
namespace {

constexpr int kRefreshRate = 60;
constexpr float kDotsPerInch = 96;
constexpr auto kCommonSizes = std::to_array<SDL_Point>(
    {{1920, 1080}, {1280, 1024}, {1280, 720}, {1024, 768}, {800, 600}, {640, 480}});

/// The largest first.
std::vector<SDL_Point> mode_sizes() {
  const SDL_Point display = display_size();
  std::vector<SDL_Point> sizes{display};
  for (const SDL_Point size : kCommonSizes) {
    if (size.x <= display.x && size.y <= display.y && size.x + size.y < display.x + display.y) {
      sizes.push_back(size);
    }
  }
  return sizes;
}

template <typename Value>
int describe(int display, Value* place, Value value) {
  if (display != 0) {
    return real.Error(SDL_UNSUPPORTED);
  }
  give(place, value);
  return 0;
}

int numbered_mode(int display, int index, SDL_DisplayMode* mode) {
  const std::vector<SDL_Point> sizes = mode_sizes();
  return index >= 0 && index < std::ssize(sizes)
             ? describe(display, mode, display_mode(sizes[index]))
             : real.Error(SDL_UNSUPPORTED);
}

SDL_DisplayMode* closest_mode(int /*display*/, const SDL_DisplayMode* wanted,
                              SDL_DisplayMode* closest) {
  const SDL_Point least{wanted->w, wanted->h};
  SDL_DisplayMode* found = nullptr;
  for (const SDL_Point size : mode_sizes()) {
    if (size.x >= least.x && size.y >= least.y) {
      *closest = display_mode(size);
      found = closest;
    }
  }
  return found;
}

}  // namespace

SDL_Point display_size() { return {link::setup().display_width, link::setup().display_height}; }

SDL_DisplayMode display_mode(SDL_Point size) {
  return {SDL_PIXELFORMAT_RGB888, size.x, size.y, kRefreshRate, nullptr};
}

void replace_displays(Sdl& sdl) {
  sdl.GetNumVideoDisplays = [] { return 1; };
  sdl.GetWindowDisplayIndex = [](SDL_Window*) { return 0; };
  sdl.GetDisplayName = [](int) { return "retap"; };
  sdl.GetDisplayBounds = [](int display, SDL_Rect* bounds) {
    return describe(display, bounds, {0, 0, display_size().x, display_size().y});
  };
  sdl.GetDisplayUsableBounds = sdl.GetDisplayBounds;
  sdl.GetDisplayDPI = [](int display, float* diagonal, float* across, float* down) {
    give(across, kDotsPerInch);
    give(down, kDotsPerInch);
    return describe(display, diagonal, kDotsPerInch);
  };
  sdl.GetDesktopDisplayMode = [](int display, SDL_DisplayMode* mode) {
    return describe(display, mode, display_mode(display_size()));
  };
  sdl.GetCurrentDisplayMode = sdl.GetDesktopDisplayMode;
  sdl.GetNumDisplayModes = [](int) { return static_cast<int>(mode_sizes().size()); };
  sdl.GetDisplayMode = numbered_mode;
  sdl.GetClosestDisplayMode = closest_mode;
  sdl.SetWindowBrightness = [](SDL_Window*, float) { return 0; };
  sdl.SetWindowGammaRamp = [](SDL_Window*, const Uint16*, const Uint16*, const Uint16*) {
    return 0;
  };
}

}  // namespace retap::preload
