// What a desktop offers besides windows. A replay has no desktop, so a recording gets none either.

#include <cstdio>
#include <string>

#include "libc/lasting.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"

namespace retap::preload {
namespace {

struct Clipboard {
  std::string text;
};

int print_message(const char* title, const char* message) {
  std::fprintf(stderr, "%s: %s\n", title != nullptr ? title : "",
               message != nullptr ? message : "");
  return 0;
}

int answer_message_box(const SDL_MessageBoxData* box, int* answer) {
  give(answer, -1);
  for (int index = 0; index < box->numbuttons; ++index) {
    if ((box->buttons[index].flags & SDL_MESSAGEBOX_BUTTON_RETURNKEY_DEFAULT) != 0) {
      give(answer, box->buttons[index].buttonid);
    }
  }
  return print_message(box->title, box->message);
}

/// SDL's own handler asks the player what to do. One of the game's may choose to go on.
SDL_AssertState report_assertion(SDL_AssertData* assertion, const char* function, const char* file,
                                 int line) {
  if (real.GetAssertionHandler(nullptr) != real.GetDefaultAssertionHandler()) {
    return real.ReportAssertion(assertion, function, file, line);
  }
  link::fail(std::string("failed SDL_assert(") + assertion->condition + ") at " + file + ":" +
             std::to_string(line));
}

}  // namespace

void replace_desktop(Sdl& sdl) {
  sdl.ReportAssertion = report_assertion;
  sdl.ShowMessageBox = answer_message_box;
  sdl.ShowSimpleMessageBox = [](Uint32, const char* title, const char* message, SDL_Window*) {
    return print_message(title, message);
  };
  sdl.OpenURL = [](const char* url) { return print_message("open", url); };
  sdl.SetClipboardText = [](const char* text) {
    lasting<Clipboard>().text = text != nullptr ? text : "";
    return 0;
  };
  sdl.GetClipboardText = [] { return real.strdup(lasting<Clipboard>().text.c_str()); };
  sdl.HasClipboardText = [] { return sdl_bool(!lasting<Clipboard>().text.empty()); };
  sdl.GetPowerInfo = [](int* seconds, int* percent) {
    give(seconds, -1);
    give(percent, -1);
    return SDL_POWERSTATE_NO_BATTERY;
  };
  sdl.GetCurrentVideoDriver = [] { return real.WasInit(SDL_INIT_VIDEO) != 0 ? "retap" : nullptr; };
  sdl.GetWindowWMInfo = [](SDL_Window*, SDL_SysWMinfo*) {
    real.Error(SDL_UNSUPPORTED);
    return SDL_FALSE;
  };
}

}  // namespace retap::preload
