/* A library that a game loads, or is linked with. */

int level_ticks = 10;
static volatile int sink;

void tick_level(void) { sink = ++level_ticks; }
