/* A game that saves in the home folder, asking for it in every way. It lists the answers in the
 * file `homes`. With WITH_SDL it is an unchanged SDL2 program. */

#define _GNU_SOURCE
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void list_homes(void) {
  FILE* list = fopen("homes", "a");
  const uid_t user = getuid();
  char name[256];
  char buffer[4096];
  struct passwd entry;
  struct passwd* found = NULL;
  snprintf(name, sizeof name, "%s", getpwuid(user)->pw_name);
  fprintf(list, "HOME=%s\n", getenv("HOME"));
  fprintf(list, "getpwuid=%s\n", getpwuid(user)->pw_dir);
  fprintf(list, "getpwnam=%s\n", getpwnam(name)->pw_dir);
  getpwuid_r(user, &entry, buffer, sizeof buffer, &found);
  fprintf(list, "getpwuid_r=%s\n", found->pw_dir);
  getpwnam_r(name, &entry, buffer, sizeof buffer, &found);
  fprintf(list, "getpwnam_r=%s\n", found->pw_dir);
  for (setpwent(); (found = getpwent()) != NULL;) {
    if (found->pw_uid == user) fprintf(list, "getpwent=%s\n", found->pw_dir);
  }
  for (setpwent(); getpwent_r(&entry, buffer, sizeof buffer, &found) == 0;) {
    if (found->pw_uid == user) fprintf(list, "getpwent_r=%s\n", found->pw_dir);
  }
  endpwent();
  fprintf(list, "nobody=%s\n", getpwnam("nobody")->pw_dir);
  for (char** variable = environ; *variable != NULL; ++variable) {
    if (strncmp(*variable, "XDG_", 4) == 0) fprintf(list, "%s\n", *variable);
  }
  fprintf(list, "children=%s\n", waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD ? "no" : "yes");

  snprintf(buffer, sizeof buffer, "%s/locked", getenv("HOME"));
  fprintf(list, "fresh=%s\n", mkdir(buffer, 0700) == 0 ? "yes" : "no");
  snprintf(buffer, sizeof buffer, "%s/locked/save", getenv("HOME"));
  fclose(fopen(buffer, "w"));
  *strrchr(buffer, '/') = '\0';
  chmod(buffer, 0500);
  fclose(list);
}

#ifdef WITH_SDL
#include <SDL.h>

int main(void) {
  list_homes();
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Renderer* renderer = SDL_CreateRenderer(SDL_CreateWindow("saver", 0, 0, 16, 16, 0), -1, 0);
  while (!SDL_QuitRequested()) SDL_RenderPresent(renderer);
  return 0;
}
#else
#include <retap/retap.h>

static void play(void) {
  list_homes();
  for (retap_frame frame = {0}; retap_next_frame(&frame);) continue;
}

static const retap_game saver = {.play = play};

RETAP_LIBRARY(saver)

int main(void) {
  if (!retap_connect(&saver)) return 2;
  play();
  return 0;
}
#endif
