/* A synthetic library that spells out version 1 of the binary interface without retap.h. It stands
 * for one in another language, and for one that was built long ago. */

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct Frame {
  int64_t index, time_us, length_us;
};

struct Sample {
  const char *kind, *device, *control;
  double value;
  int64_t raw, time_us, event;
};

struct Action {
  const char *kind, *name;
  int64_t time_us, event;
};

struct Value {
  const char* name;
  double value;
};

struct Input {
  const struct Sample* samples;
  size_t sample_count;
  const struct Action* actions;
  size_t action_count;
  const struct Value* values;
  size_t value_count;
};

struct Result {
  const char* refusal;
  const char* const* conflicts;
  size_t conflict_count;
};

struct Game {
  const char *build, *bindings, *names;
  const void* (*save)(size_t*);
  int (*load)(const void*, size_t);
  void (*play)(void);
};

static const struct Host {
  int version, live;
  uint64_t seed;
  int64_t date;
  void* context;
  const char* (*setting)(void*, const char*);
  void (*refuse)(void*, const char*);
  int (*next_frame)(void*, struct Frame*);
  const struct Input* (*pull)(void*, int64_t, const int64_t*);
  int64_t (*event)(void*, const char*, int64_t);
  int64_t (*drop)(void*, const char*, const char*, int64_t);
  void (*number)(void*, const char*, double);
  void (*text)(void*, const char*, const char*);
  const struct Result* (*command)(void*, const char*);
  int (*output)(void*, const char*, int64_t);
  void (*loading)(void*);
  void (*sync)(void*, const char*);
  void (*capture)(void*, const char*, double);
  void (*bookmark)(void*, const char*);
}* host;

/* The last of each list, so that a change in the size of an item shows. */
static void report(const struct Input* input) {
  const struct Sample* sample = &input->samples[input->sample_count - 1];
  const struct Action* action = &input->actions[input->action_count - 1];
  const struct Value* value = &input->values[input->value_count - 1];
  char text[200];
  snprintf(text, sizeof text, "%s %s %s %g %d %d, %s %s %d, %s %g", sample->kind, sample->device,
           sample->control, sample->value, (int)sample->raw, (int)sample->time_us, action->kind,
           action->name, (int)action->time_us, value->name, value->value);
  host->text(host->context, "input", text);
  host->drop(host->context, action->name, "tired", action->event);
  host->output(host->context, "led 1 0 0", host->event(host->context, "seen:b", sample->event));
  const struct Result* result = host->command(host->context, "rebind jump pad.a to pad.b");
  if (!result->refusal && result->conflict_count == 1) {
    host->text(host->context, "conflict", result->conflicts[0]);
  }
}

static void play(void) {
  if (host->live) host->refuse(host->context, "it has no window");
  for (struct Frame frame; host->next_frame(host->context, &frame);) {
    const struct Input* input = host->pull(host->context, frame.time_us, &frame.index);
    if (input->action_count == 2) report(input);
    host->number(host->context, "sum",
                 (double)(host->date + (int64_t)host->seed + frame.length_us));
    host->text(host->context, "motto", host->setting(host->context, "motto"));
    host->capture(host->context, "pad.a", 0);
    host->bookmark(host->context, "");
    if (frame.index == 0) host->loading(host->context);
    if (frame.index == 0) host->sync(host->context, "ready");
  }
}

__attribute__((visibility("default"))) int retap_library(const struct Host* given,
                                                         const struct Game** game) {
  static const struct Game own = {
      .bindings =
          "bind = [{ action = 'jump', control = 'pad.a' }, { action = 'duck', control = 'pad.b' }]",
      .names = "state:never",
      .play = play};
  host = given;
  *game = &own;
  return 1;
}
