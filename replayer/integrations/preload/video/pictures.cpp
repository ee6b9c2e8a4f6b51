#include "video/pictures.hpp"

#include <SDL_opengl.h>

#include <algorithm>
#include <vector>

#include "libc/callers.hpp"
#include "libc/lasting.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"

#define RETAP_GL(name, type) reinterpret_cast<type>(real.GL_GetProcAddress(#name))
#define RETAP_GL1(name) RETAP_GL(name, decltype(&(name)))

namespace retap::preload {
namespace {

struct UpsideDown {
  std::vector<std::uint32_t> rows;
};

/// `format` must have no alpha, so that whatever is in the spare byte is left out.
void send_picture(const void* pixels, Uint32 format, SDL_Point size, int pitch) {
  real.ConvertPixels(size.x, size.y, format, pixels, pitch, SDL_PIXELFORMAT_ARGB8888,
                     link::room_for_picture(size.x, size.y).data(), size.x * 4);
  link::picture(size.x, size.y);
}

GLint gl_integer(GLenum name) {
  GLint value = 0;
  RETAP_GL1(glGetIntegerv)(name, &value);
  return value;
}

/// Reads the back buffer, and leaves OpenGL's state as the game had it.
void read_back_buffer(SDL_Point size, void* pixels) {
  const auto bind_framebuffer = RETAP_GL(glBindFramebuffer, PFNGLBINDFRAMEBUFFERPROC);
  const auto bind_buffer = RETAP_GL(glBindBuffer, PFNGLBINDBUFFERPROC);
  const auto store = RETAP_GL1(glPixelStorei);
  const GLint framebuffer = gl_integer(GL_READ_FRAMEBUFFER_BINDING);
  const GLint pack_buffer = gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
  const GLint alignment = gl_integer(GL_PACK_ALIGNMENT);
  const GLint row_length = gl_integer(GL_PACK_ROW_LENGTH);

  bind_framebuffer(GL_READ_FRAMEBUFFER, 0);
  bind_buffer(GL_PIXEL_PACK_BUFFER, 0);
  store(GL_PACK_ALIGNMENT, 4);
  store(GL_PACK_ROW_LENGTH, 0);
  RETAP_GL1(glReadPixels)(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

  store(GL_PACK_ROW_LENGTH, row_length);
  store(GL_PACK_ALIGNMENT, alignment);
  bind_buffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
  bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

}  // namespace

void send_surface_picture(SDL_Window* window) {
  if (const SDL_Surface* surface = as_platform(real.GetWindowSurface, window)) {
    const Uint32 format = surface->format->format;
    send_picture(surface->pixels,
                 format == SDL_PIXELFORMAT_ARGB8888 ? Uint32{SDL_PIXELFORMAT_RGB888} : format,
                 {surface->w, surface->h}, surface->pitch);
  }
}

void send_opengl_picture(SDL_Window* window) {
  const PlatformCall platform;
  if (real.GL_GetCurrentContext() == nullptr) {
    return;
  }
  SDL_Point size{};
  real.GetWindowSize(window, &size.x, &size.y);
  std::vector<std::uint32_t>& rows = lasting<UpsideDown>().rows;
  rows.resize(static_cast<std::size_t>(size.x) * size.y);
  read_back_buffer(size, rows.data());
  const auto row = [&](std::ptrdiff_t number) { return rows.begin() + number * size.x; };
  for (int top = 0; top < size.y / 2; ++top) {
    std::swap_ranges(row(top), row(top + 1), row(size.y - 1 - top));
  }
  send_picture(rows.data(), SDL_PIXELFORMAT_BGR888, size, size.x * 4);
}

}  // namespace retap::preload
