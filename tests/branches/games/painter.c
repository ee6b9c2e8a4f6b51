/* An unchanged SDL2 game whose picture moves while Up is down. Its argument says how it draws, and
 * most ways need more of earlier frames than fast-forward would leave. */

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdio.h>

static const char* way = "";
static SDL_Window* window;
static SDL_Renderer* renderer;
static SDL_Texture* texture;

static int is(const char* name) { return SDL_strcmp(way, name) == 0; }

static void fill(int red, SDL_Rect area) {
  SDL_SetRenderDrawColor(renderer, (Uint8)red, 0, 90, 255);
  SDL_RenderFillRect(renderer, &area);
}

static void render(int frame, int x) {
  const SDL_Rect dot = {frame % 60, frame / 60 % 40, 1, 1};
  if (is("texture")) {
    SDL_SetRenderTarget(renderer, texture);
    fill(frame, dot);
    SDL_SetRenderTarget(renderer, NULL);
  }
  SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
  if (!is("trails") || frame == 0) SDL_RenderClear(renderer);
  if (is("texture")) SDL_RenderCopy(renderer, texture, NULL, NULL);
  fill(frame, dot);
  fill(200, (SDL_Rect){x % 60, 44, 4, 4});
  if (is("reads") && frame % 20 == 0) {
    Uint32 pixel = 0;
    SDL_RenderReadPixels(renderer, &dot, SDL_PIXELFORMAT_ARGB8888, &pixel, 4);
    printf("%x\n", pixel);
  }
  SDL_RenderPresent(renderer);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a list of types */
#define GL(name, types) \
  ((void(*) types)(void (*)(void))(__extension__(void (*)(void)) SDL_GL_GetProcAddress(#name)))
/* NOLINTEND(bugprone-macro-parentheses) */

static void render_by_opengl(int frame, int x) {
  GL(glClear, (GLbitfield))
  (is("opengl-trails") && frame > 0 ? GL_DEPTH_BUFFER_BIT
                                    : GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  const double left = (frame % 32) / 16.0 - 1;
  GL(glColor3d, (double, double, double))(frame % 7 / 7.0, 1, 0);
  GL(glRectd, (double, double, double, double))(left, 0, left + 0.1, 0.5);
  GL(glRectd, (double, double, double, double))(-1, -1, x % 30 / 16.0 - 0.9, -0.5);
  if (is("opengl-reads") && frame % 20 == 0) {
    Uint32 pixel = 0;
    GL(glReadPixels, (int, int, int, int, GLenum, GLenum, void*))
    (1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    printf("%x\n", pixel);
  }
  SDL_GL_SwapWindow(window);
}

int main(int argc, char** argv) {
  if (argc > 1) way = argv[1];
  const int uses_opengl = SDL_strstr(way, "opengl") != NULL;
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_TIMER | SDL_INIT_GAMECONTROLLER);
  window = SDL_CreateWindow("painter", 0, 0, 64, 48, uses_opengl ? SDL_WINDOW_OPENGL : 0);
  if (uses_opengl) {
    SDL_GL_CreateContext(window);
  } else {
    renderer = SDL_CreateRenderer(window, -1, 0);
    texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET, 64, 48);
  }
  for (int frame = 0, x = 0, was_down = 0;; ++frame) {
    for (SDL_Event event; SDL_PollEvent(&event);) continue;
    const int is_down = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_UP];
    x = is("flashes") ? is_down && !was_down : x + is_down;
    if (is("counts") && is_down && !was_down) printf("up at %u\n", SDL_GetTicks());
    was_down = is_down;
    uses_opengl ? render_by_opengl(frame, x) : render(frame, x);
    if (is("sleeps")) SDL_Delay(23);
    if (is("waits") && frame > 3) SDL_WaitEvent(NULL);
  }
}
