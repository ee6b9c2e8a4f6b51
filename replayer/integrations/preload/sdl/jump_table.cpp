// Every function of SDL2 jumps through a table. On the first call, SDL lets the library that
// SDL_DYNAMIC_API names fill it in. That reaches a game however it came by SDL: linked to it,
// through dlopen, or with a copy built in.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "libc/callers.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

using Function = void (*)();
using Table = std::span<Function>;
using Entry = Sint32 (*)(Uint32 version, void* table, Uint32 size);

Table filled_table;
bool slot_has_bit = false;

/// Which slot an exported function jumps through. SDL's headers do not say, so the function is
/// called once for each bit of the answer, with the table full of functions that tell that bit.
std::size_t find_slot(Function exported, Table table) {
  const Function set = [] { slot_has_bit = true; };
  const Function clear = [] { slot_has_bit = false; };
  std::size_t found = 0;
  for (std::size_t bit = 1; bit < table.size(); bit *= 2) {
    for (std::size_t slot = 0; slot < table.size(); ++slot) {
      table[slot] = (slot & bit) != 0 ? set : clear;
    }
    exported();
    found |= slot_has_bit ? bit : 0;
  }
  return found;
}

struct Slots {
#define RETAP_SDL_FUNCTION(name) std::size_t name = 0;
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION
};

Function find_export(void* library, const char* name) {
  return library != nullptr ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
}

bool has_every_function(void* library) {
  constexpr std::array kNames{
#define RETAP_SDL_FUNCTION(name) "SDL_" #name,
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION
  };
  return std::ranges::all_of(kNames, [&](auto name) { return find_export(library, name); });
}

Sdl with_replacements(Sdl sdl) {
  for (const auto replace :
       {replace_start, replace_time, replace_waits, replace_desktop, replace_events,
        replace_keyboard, replace_mouse, replace_joysticks, replace_sensors, replace_outputs,
        replace_displays, replace_windows, replace_presents, replace_audio}) {
    replace(sdl);
  }
  return sdl;
}

void fill(Table table, void* library, Uint32 version) {
  Slots slots;
#define RETAP_SDL_FUNCTION(name) slots.name = find_slot(find_export(library, "SDL_" #name), table);
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION

  const auto fill_with_originals = reinterpret_cast<Entry>(dlsym(library, "SDL_DYNAPI_entry"));
  fill_with_originals(version, table.data(), static_cast<Uint32>(table.size_bytes()));
#define RETAP_SDL_FUNCTION(name) \
  real.name = reinterpret_cast<decltype(real.name)>(table[slots.name]);
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION

  const Sdl replaced = with_replacements(real);
#define RETAP_SDL_FUNCTION(name) table[slots.name] = reinterpret_cast<Function>(replaced.name);
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION
  filled_table = table;
}

void* library_holding(void* address) {
  Dl_info place;
  return dladdr(address, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

/// For a game whose own SDL is built in, or too old.
void borrow_system_table(Table table) {
  static bool tried = false;
  if (filled_table.empty() && !std::exchange(tried, true)) {
    if (const Function first_call =
            find_export(dlopen("libSDL2-2.0.so.0", RTLD_LAZY | RTLD_DEEPBIND), "SDL_ClearError")) {
      first_call();
    }
  }
  if (filled_table.size() < table.size()) {
    link::refuse(
        "it needs an SDL2 shared library of version 2.24 or later, and no older than its own. "
        "Install one, or link the game to one");
  }
  std::copy_n(filled_table.begin(), table.size(), table.begin());
}

}  // namespace
}  // namespace retap::preload

RETAP_EXPORT Sint32 SDL_DYNAPI_entry(Uint32 version, void* slots, Uint32 size) {
  using namespace retap::preload;
  if (!active()) {
    return -1;
  }
  timeline::start();
  const Table table(static_cast<Function*>(slots), size / sizeof(Function));
  void* library = library_holding(slots);
  if (filled_table.empty() && has_every_function(library)) {
    fill(table, library, version);
  } else {
    borrow_system_table(table);
  }
  become_the_game();
  return 0;
}
