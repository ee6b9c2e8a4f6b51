// How the back end gets into the game, and starts and stops with SDL.
//
// Every function of SDL2 jumps through a table. On the first call, SDL lets the library that
// SDL_DYNAMIC_API names fill it in. That reaches a game however it came by SDL: linked to it,
// through dlopen, or with a copy built in.
//
// The table gets SDL's own functions, and then ours in place of some. A copy of SDL that is built
// in or too old does not export the names that this needs. It gets the table of the system's SDL.

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::Function;
using Table = std::span<Function>;
using Entry = Sint32 (*)(Uint32 version, void* table, Uint32 size);

/// In the order of the members of `Sdl`.
constexpr std::array kFunctionNames{
#define RETAP_SDL_FUNCTION(name) "SDL_" #name,
#include "sdl2/functions.def"
#undef RETAP_SDL_FUNCTION
};
using Functions = std::array<Function, kFunctionNames.size()>;

Table filled_table;

void forget_what_stopped() {
  if (!has_started(SDL_INIT_AUDIO)) close_all_audio();
  if (!has_started(SDL_INIT_JOYSTICK)) runtime::forget_joystick_instances();
  if (!has_started(SDL_INIT_VIDEO)) forget_windows();
}

void replace_init_and_quit(Sdl& sdl) {
  sdl.Init = start_subsystems;
  sdl.InitSubSystem = start_subsystems;
  sdl.VideoInit = [](const char* /*driver*/) { return start_subsystems(SDL_INIT_VIDEO); };
  sdl.AudioInit = [](const char* /*driver*/) { return start_subsystems(SDL_INIT_AUDIO); };
  sdl.QuitSubSystem = [](Uint32 flags) {
    as_platform(real.QuitSubSystem, flags);
    forget_what_stopped();
  };
  sdl.Quit = [] {
    runtime::remove_timers(runtime::TimerOwner::game);
    as_platform(real.Quit);
    forget_what_stopped();
  };
}

/// Joins the runtime, and returns the functions for the game.
Sdl attach_backend() {
  Sdl sdl = real;
  Backend backend;
  replace_init_and_quit(sdl);
  replace_time(sdl);
  replace_desktop(sdl);
  replace_presents(sdl);
  replace_drawing(sdl);
  replace_audio(sdl);
  replace_windows(sdl, backend);
  replace_events(sdl, backend);
  replace_keyboard_and_mouse(sdl, backend);
  replace_joysticks(sdl, backend);
  runtime::attach(backend);
  return sdl;
}

void* library_holding(void* address) {
  Dl_info place;
  return dladdr(address, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

Function find_export(void* library, const char* name) {
  return library != nullptr ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
}

bool has_every_function(void* library) {
  return std::ranges::all_of(kFunctionNames,
                             [&](const char* name) { return find_export(library, name); });
}

void fill_table(Table table, void* library, Uint32 version) {
  std::array<std::size_t, kFunctionNames.size()> slots{};
  std::ranges::transform(kFunctionNames, slots.begin(), [&](const char* name) {
    return runtime::find_slot(find_export(library, name), table);
  });

  const auto fill_with_originals = reinterpret_cast<Entry>(dlsym(library, "SDL_DYNAPI_entry"));
  fill_with_originals(version, table.data(), static_cast<Uint32>(table.size_bytes()));
  Functions originals{};
  std::ranges::transform(slots, originals.begin(), [&](std::size_t slot) { return table[slot]; });
  real = std::bit_cast<Sdl>(originals);

  const auto replacements = std::bit_cast<Functions>(attach_backend());
  for (std::size_t index = 0; index < slots.size(); ++index) {
    table[slots[index]] = replacements[index];
  }
  filled_table = table;
}

void borrow_system_table(Table table) {
  static bool tried = false;
  if (filled_table.empty() && !std::exchange(tried, true)) {
    // Its first call comes back to `SDL_DYNAPI_entry`, with its own table.
    void* library = dlopen("libSDL2-2.0.so.0", RTLD_LAZY | RTLD_DEEPBIND);
    if (const Function first_call = find_export(library, "SDL_ClearError")) first_call();
  }
  if (filled_table.size() < table.size()) {
    runtime::refuse(
        "it needs an SDL2 shared library of version 2.24 or later, and no older than its own. "
        "Install one, or link the game to one");
  }
  std::copy_n(filled_table.begin(), table.size(), table.begin());
}

}  // namespace

int start_subsystems(Uint32 flags) {
  if ((flags & SDL_INIT_VIDEO) != 0) runtime::claim_game_thread();
  int result = as_platform(real.InitSubSystem, flags);
  if (result != 0 && (flags & SDL_INIT_AUDIO) != 0) {
    setenv("SDL_AUDIODRIVER", "dummy", 1);  // a replay has sound, so a recording must too
    result = as_platform(real.InitSubSystem, flags);
  }
  take_over_events();
  if (has_started(SDL_INIT_JOYSTICK)) runtime::attach_joysticks();
  return result;
}

RETAP_EXPORT Sint32 SDL_DYNAPI_entry(Uint32 version, void* slots, Uint32 size) {
  if (!runtime::active()) return -1;
  runtime::start();
  const Table table(static_cast<Function*>(slots), size / sizeof(Function));
  void* library = library_holding(slots);
  if (filled_table.empty() && has_every_function(library)) {
    fill_table(table, library, version);
  } else {
    borrow_system_table(table);
  }
  unsetenv("SDL_DYNAMIC_API");  // the game's children are left alone
  return 0;
}

}  // namespace retap::preload::sdl2

namespace retap::preload::runtime {

bool is_api_library(std::string_view file_name) { return file_name.starts_with("libSDL2-2.0"); }

bool has_api_library() {
  static const bool found = dlsym(RTLD_NEXT, "SDL_Init") != nullptr;
  return found;
}

}  // namespace retap::preload::runtime
