// Which drawing may be left out, and how that is done for OpenGL.
//
// OpenGL has too many ways to draw to replace them all, so its rasteriser is switched off instead.
// That is done only while the window is the target: a texture may be used in a later frame.
#include <dlfcn.h>

#include <string_view>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

bool picture_needed = true;
unsigned covered_parts = 0;  ///< all that the game has ever covered
unsigned undrawn_parts = 0;

constexpr unsigned kGlColorBufferBit = 0x4000;
constexpr unsigned kGlScissorTest = 0x0c11;
constexpr unsigned kGlRasterizerDiscard = 0x8c89;
constexpr unsigned kGlDrawFramebufferName = 0x8ca6;
constexpr unsigned kGlReadFramebufferName = 0x8caa;

void* (*find_gl)(const char* name) = nullptr;
bool discards = false;

/// The game may have made its context in a way that the back end does not see.
void* original_gl(const char* name) {
  void* linked = dlsym(RTLD_NEXT, name);
  return linked != nullptr || find_gl == nullptr ? linked : find_gl(name);
}

template <typename Result = void, typename... Arguments>
Result call_gl(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(original_gl(name))(arguments...);
}

bool is_window_bound(unsigned binding) {
  int framebuffer = 0;
  call_gl("glGetIntegerv", binding, &framebuffer);
  return framebuffer == 0;
}

void discard_if_skipped() {
  const bool wanted = skips_drawing() && is_window_bound(kGlDrawFramebufferName);
  if (std::exchange(discards, wanted) != wanted)
    call_gl(wanted ? "glEnable" : "glDisable", kGlRasterizerDiscard);
}

void before_gl_clear(unsigned parts) {
  if (find_gl == nullptr || !on_game_thread() || (picture_needed && undrawn_parts == 0)) return;
  if (!is_window_bound(kGlDrawFramebufferName) ||
      call_gl<unsigned char>("glIsEnabled", kGlScissorTest) != 0)
    return;
  // To clear the depth alone does not begin a picture.
  covered_parts |= parts;
  if ((parts & kGlColorBufferBit) != 0 || undrawn_parts != 0) begin_cover(parts);
  discard_if_skipped();
}

void before_gl_read() {
  if (undrawn_parts != 0 && is_window_bound(kGlReadFramebufferName)) require_drawn_picture();
}

/// The replacement, if there is one below.
void* replaced_gl(const char* name, void* original);

}  // namespace

void set_picture_needed(bool needed) { picture_needed = needed; }

bool is_picture_needed() { return picture_needed; }

bool begin_cover(unsigned parts) {
  covered_parts |= parts;
  undrawn_parts = picture_needed ? undrawn_parts & ~parts : covered_parts;
  return skips_drawing();
}

bool skips_drawing() { return !picture_needed && undrawn_parts != 0; }

void require_drawn_picture() {
  if (undrawn_parts != 0) link::needs_drawing();
}

void follow_opengl(void* (*find_function)(const char*)) {
  find_gl = find_function;
  discard_if_skipped();
}

void* find_opengl_function(const char* name, void* (*find_function)(const char*)) {
  return replaced_gl(name, find_function(name));
}

// A game finds these by name, or from one of the functions that find OpenGL's.

// NOLINTBEGIN(bugprone-macro-parentheses): they are lists of parameters
#define RETAP_GL_FUNCTIONS(each)                                                                 \
  each(glClear, (unsigned a), (a), before_gl_clear(a), void()) each(                             \
      glBindFramebuffer, (unsigned a, unsigned b), (a, b), void(), discard_if_skipped())         \
      each(glBindFramebufferEXT, (unsigned a, unsigned b), (a, b), void(), discard_if_skipped()) \
          each(glBeginQuery, (unsigned a, unsigned b), (a, b), require_drawn_picture(), void())  \
              each(glBeginQueryARB, (unsigned a, unsigned b), (a, b), require_drawn_picture(),   \
                   void()) each(glBeginTransformFeedback, (unsigned a), (a),                     \
                                require_drawn_picture(), void())                                 \
                  each(glReadPixels, (int a, int b, int c, int d, int e, int f, void* g),        \
                       (a, b, c, d, e, f, g), before_gl_read(), void())                          \
                      each(glCopyTexImage2D, RETAP_EIGHT, (a, b, c, d, e, f, g, h),              \
                           before_gl_read(), void())                                             \
                          each(glCopyTexSubImage2D, RETAP_EIGHT, (a, b, c, d, e, f, g, h),       \
                               before_gl_read(), void())                                         \
                              each(glBlitFramebuffer, RETAP_TEN, (a, b, c, d, e, f, g, h, i, j), \
                                   before_gl_read(), void())                                     \
                                  each(glBlitFramebufferEXT, RETAP_TEN,                          \
                                       (a, b, c, d, e, f, g, h, i, j), before_gl_read(), void())
#define RETAP_EIGHT (int a, int b, int c, int d, int e, int f, int g, int h)
#define RETAP_TEN (int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)

#define RETAP_REPLACE_GL(name, parameters, arguments, before, after)                    \
  RETAP_EXPORT void name parameters {                                                   \
    static const auto original = reinterpret_cast<decltype(&name)>(original_gl(#name)); \
    before;                                                                             \
    original arguments;                                                                 \
    after;                                                                              \
  }
RETAP_GL_FUNCTIONS(RETAP_REPLACE_GL)

#define RETAP_REPLACE_FINDER(name)                             \
  RETAP_EXPORT void* name(const char* wanted) {                \
    return replaced_gl(wanted, call_gl<void*>(#name, wanted)); \
  }
RETAP_REPLACE_FINDER(glXGetProcAddress)
RETAP_REPLACE_FINDER(glXGetProcAddressARB)
RETAP_REPLACE_FINDER(eglGetProcAddress)

namespace {

void* replaced_gl(const char* name, void* original) {
  if (original == nullptr || find_gl == nullptr) return original;
#define RETAP_FIND_GL(replaced, ...) \
  if (std::string_view(name) == #replaced) return reinterpret_cast<void*>(&replaced);
  RETAP_GL_FUNCTIONS(RETAP_FIND_GL)
  return original;
}
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace
}  // namespace retap::preload::runtime
