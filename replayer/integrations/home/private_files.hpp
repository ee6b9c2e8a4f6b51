#pragma once

#include <span>

namespace retap {

/// In a process that has just been copied: from now on, what it does to files stays in its memory.
/// It is killed if it tries what cannot be kept there, such as starting a program. The open files
/// in `kept` are left alone. Gives null, or why it cannot be done, as in "it has a pipe open".
const char* make_files_private(std::span<const int> kept);

/// The same for a game that has only just started, and so shares nothing with another. Its home
/// folder is its own already, and is left alone.
void keep_from_users_files();

/// Only the library that is preloaded into an SDL game defines this.
[[gnu::weak]] bool has_virtual_timer_files();

}  // namespace retap

// For a game's process. `retap.h` finds these by name.
extern "C" {

/// True in the copy, which is a child of this process's parent, so that the game never sees it.
int retap_copy_process();

/// In the copy: prints to `output` from now on, and calls `make_files_private`. Gives null, or why
/// the copy is no true one.
const char* retap_part_from_original(const char* output, int connection);

void retap_keep_from_users_files();
}
