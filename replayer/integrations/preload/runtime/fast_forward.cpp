// Which drawing may be left out, and how that is done for OpenGL.
//
// OpenGL has too many ways to draw to replace them all, so its rasteriser is switched off instead.
// That is done only while the window is the target: a texture may be used in a later frame.
//
// A render thread draws everything, since it cannot know which frame will show its picture.

#include <atomic>
#include <utility>

#include "runtime/opengl.hpp"

namespace retap::preload::runtime {
namespace {

bool picture_needed = true;
unsigned covered_parts = 0;  ///< all that the game has ever covered
std::atomic<unsigned> undrawn_parts = 0;
bool discards = false;

}  // namespace

void set_picture_needed(bool needed) { picture_needed = needed; }

bool is_picture_needed() { return picture_needed; }

bool begin_cover(unsigned parts) {
  if (!on_game_thread()) return false;
  covered_parts |= parts;
  undrawn_parts = picture_needed ? undrawn_parts & ~parts : covered_parts;
  return skips_drawing();
}

bool skips_drawing() { return undrawn_parts != 0 && on_game_thread() && !picture_needed; }

void require_drawn_picture() {
  if (undrawn_parts != 0) link::needs_drawing();
}

void discard_if_skipped() {
  if (!has_opengl() || !on_game_thread()) return;
  const bool wanted = skips_drawing() && is_window_bound(kGlDrawFramebufferBinding);
  if (std::exchange(discards, wanted) != wanted)
    call_gl(wanted ? "glEnable" : "glDisable", kGlRasterizerDiscard);
}

void before_gl_clear(unsigned parts) {
  if (!has_opengl() || !on_game_thread() || (picture_needed && undrawn_parts == 0)) return;
  if (!is_window_bound(kGlDrawFramebufferBinding) ||
      call_gl<unsigned char>("glIsEnabled", kGlScissorTest) != 0)
    return;
  // To clear the depth alone does not begin a picture.
  covered_parts |= parts;
  if ((parts & kGlColorBufferBit) != 0 || undrawn_parts != 0) begin_cover(parts);
  discard_if_skipped();
}

void before_gl_read() {
  if (undrawn_parts != 0 && is_window_bound(kGlReadFramebufferBinding)) require_drawn_picture();
}

}  // namespace retap::preload::runtime
