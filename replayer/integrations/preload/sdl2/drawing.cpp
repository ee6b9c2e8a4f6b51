// Fast-forward for SDL's renderer. What is drawn to a texture is never left out.

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

/// The first that covered its window. Any other draws everything.
SDL_Renderer* followed_renderer = nullptr;

bool draws_on_picture(SDL_Renderer* renderer) {
  return renderer == followed_renderer && real.GetRenderTarget(renderer) == nullptr;
}

bool skips(SDL_Renderer* renderer) {
  return runtime::skips_drawing() && draws_on_picture(renderer);
}

bool skips_cover(SDL_Renderer* renderer) {
  if (followed_renderer == nullptr && renderer != nullptr &&
      real.RenderGetWindow(renderer) != nullptr)
    followed_renderer = renderer;
  return renderer != nullptr && draws_on_picture(renderer) && runtime::begin_cover(1);
}

/// Whether to draw there, or everywhere if it is null, leaves no pixel of the window as it was.
bool is_whole_window(SDL_Renderer* renderer, const SDL_Rect* area) {
  SDL_Rect view{};
  SDL_FPoint scale{};
  Point size;
  if (real.GetRendererOutputSize(renderer, &size.x, &size.y) != 0) return false;
  real.RenderGetViewport(renderer, &view);
  real.RenderGetScale(renderer, &scale.x, &scale.y);
  return view.x == 0 && view.y == 0 &&
         static_cast<float>(view.w) * scale.x >= static_cast<float>(size.x) &&
         static_cast<float>(view.h) * scale.y >= static_cast<float>(size.y) &&
         (area == nullptr || (area->x <= 0 && area->y <= 0 && area->x + area->w >= view.w &&
                              area->y + area->h >= view.h)) &&
         real.RenderIsClipEnabled(renderer) == SDL_FALSE;
}

bool may_cover(const SDL_Rect* area) { return area == nullptr || (area->x <= 0 && area->y <= 0); }

int copy_texture(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* from,
                 const SDL_Rect* to) {
  if (texture == nullptr) return real.RenderCopy(renderer, texture, from, to);
  SDL_BlendMode mode{};
  const bool covers = may_cover(to) && real.GetTextureBlendMode(texture, &mode) == 0 &&
                      mode == SDL_BLENDMODE_NONE && is_whole_window(renderer, to);
  return (covers ? skips_cover(renderer) : skips(renderer))
             ? 0
             : real.RenderCopy(renderer, texture, from, to);
}

int fill_rectangle(SDL_Renderer* renderer, const SDL_Rect* area) {
  SDL_BlendMode mode{};
  Uint8 alpha = 0;
  const bool covers =
      may_cover(area) && real.GetRenderDrawBlendMode(renderer, &mode) == 0 &&
      real.GetRenderDrawColor(renderer, nullptr, nullptr, nullptr, &alpha) == 0 &&
      (mode == SDL_BLENDMODE_NONE || (mode == SDL_BLENDMODE_BLEND && alpha == SDL_ALPHA_OPAQUE)) &&
      is_whole_window(renderer, area);
  return (covers ? skips_cover(renderer) : skips(renderer)) ? 0
                                                            : real.RenderFillRect(renderer, area);
}

template <auto... draws>
void make_skippable(Sdl& sdl) {
  ((sdl.*draws =
        [](SDL_Renderer* renderer, auto... rest) {
          return skips(renderer) ? 0 : (real.*draws)(renderer, rest...);
        }),
   ...);
}

}  // namespace

void replace_drawing(Sdl& sdl) {
  sdl.RenderClear = [](SDL_Renderer* renderer) {
    return skips_cover(renderer) ? 0 : real.RenderClear(renderer);
  };
  sdl.RenderCopy = copy_texture;
  sdl.RenderFillRect = fill_rectangle;
  sdl.RenderReadPixels = [](SDL_Renderer* renderer, auto... rest) {
    if (draws_on_picture(renderer)) runtime::require_drawn_picture();
    return real.RenderReadPixels(renderer, rest...);
  };
  make_skippable<
      &Sdl::RenderCopyEx, &Sdl::RenderCopyExF, &Sdl::RenderCopyF, &Sdl::RenderDrawLine,
      &Sdl::RenderDrawLineF, &Sdl::RenderDrawLines, &Sdl::RenderDrawLinesF, &Sdl::RenderDrawPoint,
      &Sdl::RenderDrawPointF, &Sdl::RenderDrawPoints, &Sdl::RenderDrawPointsF, &Sdl::RenderDrawRect,
      &Sdl::RenderDrawRectF, &Sdl::RenderDrawRects, &Sdl::RenderDrawRectsF, &Sdl::RenderFillRectF,
      &Sdl::RenderFillRects, &Sdl::RenderFillRectsF, &Sdl::RenderGeometry, &Sdl::RenderGeometryRaw>(
      sdl);
}

}  // namespace retap::preload::sdl2
