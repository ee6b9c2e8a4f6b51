#pragma once

#include <functional>
#include <memory>

#include "why/why.hpp"

namespace retap {

/// Gives the input that is played in place of the take's.
using ChangeInput = std::function<std::shared_ptr<Feed>(std::unique_ptr<Feed>)>;

/// Plays the question's replay, and keeps the events that could bear on it. `change` and `observer`
/// may be empty. Throws as `run` does.
Outcomes play_question(const Question& question, const ChangeInput& change,
                       const FrameObserver& observer = {});

/// The same for an input that the player did not give. If the game breaks, nothing came of it.
Outcomes try_input(Question question, const ChangeInput& change);

}  // namespace retap
