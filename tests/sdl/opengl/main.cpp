// An OpenGL game that uses GLEW. Its argument chooses what it does.

#include <GL/glew.h>
#include <SDL.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <semaphore>
#include <string>
#include <thread>

namespace {

constexpr int kWidth = 64;
constexpr int kHeight = 48;

SDL_Window* window = nullptr;
SDL_GLContext context = nullptr;

void open_window(int width = kWidth, int height = kHeight) {
  SDL_GL_SetAttribute(SDL_GL_DOUBLEBUFFER, 1);
  window = SDL_CreateWindow("opengl", 0, 0, width, height, SDL_WINDOW_OPENGL);
  context = SDL_GL_CreateContext(window);
  if (const GLenum error = glewInit(); error != GLEW_OK) {
    std::printf("glewInit gave %u\n", error);
    std::exit(1);
  }
}

/// The probe's picture: red in the top left quarter.
void draw_quarter() {
  glViewport(0, 0, kWidth, kHeight);
  glClear(GL_COLOR_BUFFER_BIT);
  glColor3f(1, 0, 0);
  glRectf(-1, 0, 0, 1);
}

void describe_context() {
  open_window();
  int by_sdl = 0;
  GLint by_opengl = 0;
  GLboolean as_boolean = GL_FALSE;
  GLint read_buffer = 0;
  SDL_GL_GetAttribute(SDL_GL_DOUBLEBUFFER, &by_sdl);
  glGetIntegerv(GL_DOUBLEBUFFER, &by_opengl);
  glGetBooleanv(GL_DOUBLEBUFFER, &as_boolean);
  glGetIntegerv(GL_READ_BUFFER, &read_buffer);
  std::printf("double buffer %d %d %d, reads %s, shaders %d\n", by_sdl, by_opengl, as_boolean,
              read_buffer == GL_BACK ? "back" : "front", static_cast<int>(glCreateProgram() != 0));
  // None of this may change the picture that retap reads.
  glReadBuffer(GL_FRONT);
  glPixelStorei(GL_PACK_SKIP_ROWS, 5);
  draw_quarter();
  SDL_GL_SwapWindow(window);
  GLint skipped_rows = 0;
  glGetIntegerv(GL_PACK_SKIP_ROWS, &skipped_rows);
  glGetIntegerv(GL_READ_BUFFER, &read_buffer);
  std::printf("skips %d, reads %s, error %u\n", skipped_rows,
              read_buffer == GL_BACK ? "back" : "front", glGetError());
}

void grow_window() {
  open_window(kWidth / 4, kHeight / 4);
  SDL_SetWindowSize(window, kWidth, kHeight);
  draw_quarter();
  SDL_GL_MakeCurrent(window, nullptr);
  SDL_GL_MakeCurrent(window, context);
  SDL_GL_SwapWindow(window);
}

void print_refresh_rate() {
  open_window();
  for (int last = 0;; SDL_GL_SwapWindow(window)) {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(0, &mode);
    if (mode.refresh_rate != last) std::printf("refresh %d\n", last = mode.refresh_rate);
  }
}

/// A turning triangle with smooth colours, which no two renderers draw alike. The variable BOX adds
/// a small box in the second frame, which `stays` or only `blinks`.
void draw_scene() {
  open_window(4 * kWidth, 4 * kHeight);
  std::printf("forced to software: %s\n", std::getenv("LIBGL_ALWAYS_SOFTWARE") ? "yes" : "no");
  const std::string box = std::getenv("BOX") != nullptr ? std::getenv("BOX") : "";
  for (int frame = 0;; ++frame, SDL_GL_SwapWindow(window)) {
    glClear(GL_COLOR_BUFFER_BIT);
    glRotatef(1.7F, 0.3F, 0.2F, 1);
    glBegin(GL_TRIANGLES);
    glColor3f(1, 0.1F, 0);
    glVertex2f(-0.9F, -0.7F);
    glColor3f(0, 0.9F, 0.3F);
    glVertex2f(0.8F, -0.6F);
    glColor3f(0.2F, 0, 1);
    glVertex2f(0.1F, 0.9F);
    glEnd();
    glColor3f(1, 1, 1);
    if (box == "stays" ? frame >= 1 : box == "blinks" && frame == 1) glRectf(0, 0, 0.1F, 0.1F);
  }
}

// ---- Render threads. Each game shows the quarter while Space is down ----

bool read_space() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
  }
  return SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_SPACE] != 0;
}

void render(bool space) {
  space ? draw_quarter() : glClear(GL_COLOR_BUFFER_BIT);
  SDL_GL_SwapWindow(window);
}

std::thread start_render_thread(const std::function<void()>& loop) {
  open_window();
  SDL_GL_MakeCurrent(window, nullptr);
  return std::thread([loop] {
    SDL_GL_MakeCurrent(window, context);
    for (;;) loop();
  });
}

std::atomic<bool> space_is_down = false;
std::counting_semaphore<> frames_ordered(0);
std::counting_semaphore<> frames_done(0);

void render_on_order() {
  frames_ordered.acquire();
  render(space_is_down);
  frames_done.release();
}

void wait_for_each_frame() {
  const std::thread renderer = start_render_thread(render_on_order);
  for (int loading = 0; loading < 3; ++loading) {
    frames_ordered.release();
    frames_done.acquire();
  }
  for (;;) {
    space_is_down = read_space();
    frames_ordered.release();
    frames_done.acquire();
  }
}

void stay_a_frame_ahead() {
  const std::thread renderer = start_render_thread(render_on_order);
  for (frames_done.release();; frames_ordered.release()) {
    const bool space = read_space();
    frames_done.acquire();
    space_is_down = space;
  }
}

void spin_for_each_frame() {
  static std::atomic<bool> is_done = false;
  const std::thread renderer = start_render_thread([] {
    render_on_order();
    is_done = true;
  });
  for (;;) {
    space_is_down = read_space();
    frames_ordered.release();
    while (!is_done.exchange(false)) {
    }
  }
}

void sleep_beside_render_thread() {
  const std::thread renderer = start_render_thread([] { render(space_is_down); });
  for (;; SDL_Delay(1)) space_is_down = read_space();
}

void wait_for_events_beside_render_thread() {
  const std::thread renderer = start_render_thread([] { render(space_is_down); });
  for (SDL_Event event; SDL_WaitEvent(&event) != 0;) space_is_down = read_space();
}

void leave_all_to_render_thread() {
  const std::thread renderer = start_render_thread([] { render(read_space()); });
  for (;;) SDL_Delay(1000);
}

void wait_for_signal_beside_render_thread() {
  const std::thread renderer = start_render_thread([] { render(false); });
  sigset_t signals{};
  sigaddset(&signals, SIGUSR1);
  int signal = 0;
  sigwait(&signals, &signal);
}

void join_render_thread() {
  start_render_thread([] { render(read_space()); }).join();
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> modes{{"context", describe_context},
                                                {"grow", grow_window},
                                                {"refresh", print_refresh_rate},
                                                {"scene", draw_scene},
                                                {"lockstep", wait_for_each_frame},
                                                {"pipelined", stay_a_frame_ahead},
                                                {"spinning", spin_for_each_frame},
                                                {"sleeping", sleep_beside_render_thread},
                                                {"waiting", wait_for_events_beside_render_thread},
                                                {"delegating", leave_all_to_render_thread},
                                                {"blocked", wait_for_signal_beside_render_thread},
                                                {"joining", join_render_thread}};
  if (count != 2 || !modes.contains(arguments[1])) return 2;
  SDL_Init(SDL_INIT_VIDEO);
  modes.at(arguments[1])();
  SDL_Quit();
}
