/* A synthetic game that makes every call of retap.h, as a process and as a library. Later versions
 * must compile it unchanged. */

#include <inttypes.h>
#include <retap/retap.h>
#include <stdio.h>
#include <stdlib.h>

enum { kStepUs = 10000, kAirSteps = 10, kLoadingFrames = 2 };

enum { kStep, kStepTime, kX, kJumps, kAir, kLoading, kFields };
static int64_t state[kFields];

/* As text, so that a checkpoint loads on any machine. */
static const void* save(size_t* size) {
  static char text[kFields * 24];
  *size = 0;
  for (int i = 0; i < kFields; ++i) {
    *size += (size_t)snprintf(text + *size, sizeof text - *size, "%" PRId64 " ", state[i]);
  }
  return text;
}

static int load(const void* bytes, size_t size) {
  char text[kFields * 24] = {0};
  if (size >= sizeof text) return 0;
  memcpy(text, bytes, size);
  char* at = text;
  for (int i = 0; i < kFields; ++i) state[i] = strtoll(at, &at, 10);
  return 1;
}

static void report_sample(const retap_sample* sample) {
  char text[100];
  snprintf(text, sizeof text, "%s %s %s %.2f %" PRId64, sample->kind, sample->device,
           sample->control, sample->value, sample->raw);
  retap_text("last.sample", text);
  retap_number("last.time", (double)sample->time_us);
  if (sample->event != 0) retap_event("seen:button", sample->event);
}

static void jump(retap_id press) {
  if (state[kAir] > 0) {
    retap_drop("jump", "airborne", press);
    return;
  }
  ++state[kJumps];
  state[kAir] = kAirSteps;
  retap_event("present:jump", retap_event("state:jumping", press));
  retap_output("rumble 0.5 1 for 200ms", press);
}

static void act(const retap_action* action) {
  if (strcmp(action->kind, "start") != 0) return;
  retap_number("last.start", (double)action->time_us);
  if (strcmp(action->name, "jump") == 0) jump(action->event);
  if (strcmp(action->name, "swap") != 0) return;
  const retap_result result = retap_command("rebind jump pad.a to pad.y");
  RETAP_VALUE("refusal", result.refusal ? result.refusal : "none");
  RETAP_VALUE("conflict", result.conflict_count > 0 ? result.conflicts[0] : "none");
}

static void update(const retap_input* input) {
  if (state[kAir] > 0 && --state[kAir] == 0) RETAP_EVENT("state:grounded");
  for (size_t i = 0; i < input->sample_count; ++i) report_sample(&input->samples[i]);
  for (size_t i = 0; i < input->action_count; ++i) act(&input->actions[i]);
  if (retap_started(input, "door") != 0) state[kLoading] = kLoadingFrames;
  state[kX] += (int64_t)(retap_read(input, "walk") * strtod(retap_setting("speed", "100"), NULL));
  RETAP_VALUE("x", (double)state[kX]);
  RETAP_VALUE("jumps", (double)state[kJumps]);
  for (size_t i = 0; i < input->value_count; ++i) {
    const retap_action_value* held = &input->values[i];
    if (strcmp(held->name, "walk") == 0) RETAP_VALUE("last.walk", held->value);
  }
}

static void load_level(const retap_frame* frame) {
  retap_loading();
  retap_pull(frame->time_us);
  state[kStepTime] = frame->time_us + kStepUs;
  if (--state[kLoading] == 0) retap_sync("level 2");
}

/* Stands in for a person at a recording. */
static void play_synthetically(int64_t frame) {
  if (frame == 2) retap_capture("pad.leftx", 0.5);
  if (frame % 15 == 5 || frame % 15 == 7) retap_capture("pad.a", frame % 15 == 5);
  if (frame == 12) retap_bookmark("a synthetic bookmark");
  if (frame == 40 || frame == 41) retap_capture("pad.b", frame == 40);
}

static void play(void) {
  if (retap_setting("mood", NULL)) {
    fputs("walker: unknown setting\n", stderr);
    retap_refuse("it has no moods");
  }
  retap_command("tag alive");
  for (retap_frame frame = {0, 0, 0}; retap_next_frame(&frame);) {
    if (retap_live()) play_synthetically(frame.index);
    RETAP_VALUE("seed", (double)retap_seed(0));
    RETAP_VALUE("date", (double)retap_date(0));
    if (frame.length_us > 100000) RETAP_EVENT("print:a long frame");
    if (state[kLoading] > 0) load_level(&frame);
    for (; state[kLoading] == 0 && state[kStepTime] <= frame.time_us; state[kStepTime] += kStepUs) {
      update(retap_step(state[kStep]++, state[kStepTime]));
    }
  }
}

static const retap_game walker = {
    .build = "walker 1",
    .bindings =
        "action.walk.type = 'axis'\n"
        "action.jump.requires = 'alive'\n"
        "bind = [{ action = 'walk', control = 'pad.leftx' }, { action = 'jump', control = 'pad.a' "
        "},\n"
        "        { action = 'door', control = 'pad.b' }, { action = 'swap', control = 'pad.y' }]\n",
    .names = "state:jumping state:fallen",
    .save = save,
    .load = load,
    .play = play};

RETAP_LIBRARY(walker)

int main(void) {
  if (!retap_connect(&walker)) return 2;
  play();
  return 0;
}
