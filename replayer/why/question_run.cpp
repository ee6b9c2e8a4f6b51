#include "why/question_run.hpp"

#include "sdl/picture_latency.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

/// Around the question's span, for a press that is held long or whose event comes late.
constexpr Micros kSurroundings = std::chrono::seconds{2};

}  // namespace

Outcomes play_question(const Question& question, const ChangeInput& change,
                       const FrameObserver& observer) {
  const RunSpec& spec = question.replay.spec;
  const auto is_near = [&](const TraceEvent& event) {
    return std::chrono::abs(event.time - question.at) <= question.within + kSurroundings;
  };
  const auto make_input = [&](const Playback& playback) {
    return change ? change(play(playback, spec)) : std::shared_ptr<Feed>(play(playback, spec));
  };

  std::optional<ScreenChanges> changes;
  if (spec.game.kind->has_pictures && question.event.type.stage == EventStage::screen) {
    Playback quiet = question.replay.playback;
    quiet.open.warn = nullptr;
    changes.emplace(
        spec, [&] { return FreshInput{make_input(quiet)}; }, is_near);
  }
  return gather_outcomes(
      [&](const FrameObserver& gather) {
        return run_game(spec, *make_input(question.replay.playback), [&](const TraceFrame& frame) {
          if (observer) observer(frame);
          changes ? gather(changes->added_to(frame)) : gather(frame);
        });
      },
      [&](const IndexedEvent& event) {
        return event.from_device || is_near(event) || question.event.matches(event);
      });
}

Outcomes try_input(Question question, const ChangeInput& change) {
  question.replay.playback.open.warn = nullptr;
  try {
    return play_question(question, change);
  } catch (const RunFailure&) {
    return {};
  }
}

}  // namespace retap
