/* Reports all that it is given, and uses every call. echo.cpp is the same game as a C++ class. */

#include <inttypes.h>
#include <math.h>
#include <retap/retap.h>
#include <stdio.h>

enum { kStepUs = 10000 };

static struct State {
  int64_t step, next_step_us, jumps, loading;
  double x;
} state;

static char text[200];

static void echo_samples(const retap_input* input) {
  for (size_t i = 0; i < input->sample_count; ++i) {
    const retap_sample* sample = &input->samples[i];
    snprintf(text, sizeof text, "sample:%s,%s,%s,%.6f,%" PRId64 ",%" PRId64, sample->kind,
             sample->device, sample->control, sample->value, sample->raw, sample->time_us);
    retap_event(text, sample->event);
  }
}

static void send_command(const char* command) {
  const retap_result result = retap_command(command);
  RETAP_VALUE("refusal", result.refusal ? result.refusal : "");
  RETAP_VALUE("conflict", result.conflict_count ? result.conflicts[0] : "");
}

static void act(const retap_action* action) {
  snprintf(text, sizeof text, "seen:%s,%s,%" PRId64, action->kind, action->name, action->time_us);
  const retap_id seen = retap_event(text, action->event);
  if (strcmp(action->kind, "start") != 0) return;
  if (strcmp(action->name, "pause") == 0) send_command("push menu");
  if (strcmp(action->name, "resume") == 0) send_command("pop menu");
  if (strcmp(action->name, "swap") == 0) send_command("rebind jump pad.a to pad.y");
  if (strcmp(action->name, "travel") == 0) state.loading = 3;
  if (strcmp(action->name, "jump") != 0) return;
  if (++state.jumps % 3 == 0) {
    retap_drop("jump", "tired", seen);
  } else {
    RETAP_VALUE("rumbled", retap_output("rumble 0.5 1 for 200ms", seen) || retap_live());
  }
}

static void update(const retap_input* input) {
  echo_samples(input);
  for (size_t i = 0; i < input->action_count; ++i) act(&input->actions[i]);
  state.x += retap_read(input, "move.x") / 3;
  RETAP_VALUE("x", state.x);
  RETAP_VALUE("jumps", (double)state.jumps);
  RETAP_VALUE("held", retap_read(input, "jump"));
  RETAP_VALUE("second.y", retap_read(input, "move.y@2"));
}

static void report_setup(void) {
  snprintf(text, sizeof text, "%" PRIu64 " %" PRId64, retap_seed(0), retap_date(0));
  RETAP_VALUE("setup", text);
  RETAP_VALUE("motto", retap_setting("motto", "none"));
  RETAP_VALUE("tiny", 5e-324);
  RETAP_VALUE("endless", -INFINITY);
  RETAP_VALUE("undefined", NAN);
}

/* A synthetic player, for recordings. */
static void capture(int64_t frame) {
  if (frame % 3 == 0) retap_capture("key.space", frame % 2 == 0);
  if (frame % 4 == 0) retap_capture("pad.leftx", (double)(frame % 7) / 8);
  if (frame == 5) retap_capture("pad.y", 1);
  if (frame == 6) retap_bookmark("six");
}

static void play(void) {
  const int fixed = retap_setting("fixed", NULL) != NULL;
  retap_command("tag grounded");
  for (retap_frame frame; retap_next_frame(&frame);) {
    report_setup();
    RETAP_VALUE("length", (double)frame.length_us);
    capture(frame.index);
    if (state.loading > 0) {
      retap_loading();
      if (--state.loading == 0) retap_sync("arrived");
      state.next_step_us = frame.time_us + kStepUs;
    } else if (!fixed) {
      update(retap_pull(frame.time_us));
    }
    for (; fixed && state.next_step_us <= frame.time_us; state.next_step_us += kStepUs) {
      update(retap_step(state.step++, state.next_step_us));
    }
  }
}

static const void* save(size_t* size) {
  *size = sizeof state;
  return &state;
}

static int load(const void* bytes, size_t size) {
  if (size == sizeof state) memcpy(&state, bytes, size);
  return size == sizeof state;
}

static const retap_game echo = {"echo 1",
#include "echo.toml.inc"
                                ,         "state:never  state:rare", save, load, play};

RETAP_LIBRARY(echo)

int main(void) {
  if (!retap_connect(&echo)) return 2;
  play();
  return 0;
}
