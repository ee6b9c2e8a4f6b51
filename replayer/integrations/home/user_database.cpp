// Many games ask the user database for the home folder, and never look at HOME. These replace the
// C library's functions: in retap for a library or a class, and preloaded into a process.

#include "user_database.hpp"

#include <dlfcn.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace retap {
namespace {

passwd* with_fresh_home(passwd* entry) {
  char* home = std::getenv(kFreshHomeVariable);
  const bool is_ours =
      entry != nullptr && (entry->pw_uid == getuid() || entry->pw_uid == geteuid());
  if (is_ours && home != nullptr) entry->pw_dir = home;
  return entry;
}

int with_fresh_home(int error, passwd** result) {
  if (error == 0) with_fresh_home(*result);
  return error;
}

}  // namespace

void link_user_database() {}

}  // namespace retap

#define RETAP_NEXT(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

passwd* getpwuid(uid_t user) { return retap::with_fresh_home(RETAP_NEXT(getpwuid)(user)); }

passwd* getpwnam(const char* name) { return retap::with_fresh_home(RETAP_NEXT(getpwnam)(name)); }

passwd* getpwent() { return retap::with_fresh_home(RETAP_NEXT(getpwent)()); }

int getpwuid_r(uid_t user, passwd* entry, char* buffer, size_t size, passwd** result) {
  return retap::with_fresh_home(RETAP_NEXT(getpwuid_r)(user, entry, buffer, size, result), result);
}

int getpwnam_r(const char* name, passwd* entry, char* buffer, size_t size, passwd** result) {
  return retap::with_fresh_home(RETAP_NEXT(getpwnam_r)(name, entry, buffer, size, result), result);
}

int getpwent_r(passwd* entry, char* buffer, size_t size, passwd** result) {
  return retap::with_fresh_home(RETAP_NEXT(getpwent_r)(entry, buffer, size, result), result);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
