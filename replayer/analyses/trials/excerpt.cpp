#include "analyses/trials/excerpt.hpp"

#include "analyses/trials/take_inputs.hpp"

namespace retap::inline analyses {

ScriptTest restored_excerpt(ScriptTest test, const PlayStep& take, Micros from, Micros to,
                            bool as_lines) {
  const PlayStep part{take.path, from, to, take.map};
  test.settings.restore = Restore{take.path, from, from};
  test.lines = as_lines ? take_inputs(part, from, {.commands = !test.settings.game.exists()})
                        : std::vector<TimedLine>{{{from}, part}};
  return test;
}

}  // namespace retap::inline analyses
