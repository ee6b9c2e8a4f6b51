#include "trace/pairing.hpp"

#include <algorithm>
#include <utility>

namespace retap::inline trace {

namespace {

/// An event that comes in every such part of a run does not wait for the player.
constexpr std::int64_t kPartsOfRun = 10;

}  // namespace

void UncausedAnswers::add(const Occurrence& answer, bool is_awaited, const CauseIndex& causes) {
  if (is_awaited) answers_.push_back(answer);
  if (std::exchange(last_frame_, answer.frame) == answer.frame) return;
  longest_pause_ = std::max(longest_pause_,
                            causes.frames() - std::exchange(frames_until_last_, causes.frames()));
  ++frames_;
  frames_before_input_ += causes.follows_input(answer.id) ? 0 : 1;
}

bool UncausedAnswers::comes_by_itself(const CauseIndex& causes) const {
  const bool has_input = causes.follows_input(EventId{INT64_MAX});
  const std::int64_t pause = std::max(longest_pause_, causes.frames() - frames_until_last_);
  const bool never_pauses = pause * kPartsOfRun < causes.frames() && frames_ > 2 * causes.presses();
  return never_pauses || (has_input && frames_before_input_ > 1) ||
         (frames_ > 1 && frames_ == causes.frames());
}

std::vector<LatencyPair> UncausedAnswers::pair_with(std::span<const Occurrence> waiting,
                                                    const CauseIndex& causes) const {
  std::vector<LatencyPair> pairs;
  if (comes_by_itself(causes)) return pairs;
  for (const Occurrence& answer : answers_) {
    if (pairs.size() == waiting.size()) break;
    if (waiting[pairs.size()].id < answer.id)
      pairs.push_back({waiting[pairs.size()], answer, true});
  }
  return pairs;
}

Pairing::Pairing(Matcher is_from, Matcher is_to, const CauseIndex& causes)
    : is_from_(std::move(is_from)), is_to_(std::move(is_to)), causes_(&causes) {}

void Pairing::add(const TraceEvent& event, Micros frame_time) {
  const IndexedEvent& indexed = *causes_->find(event.id);
  if (is_to_(event)) {
    const Occurrence answer{event.id, frame_time, event.frame};
    const IndexedEvent* cause = causes_->find(indexed.origin);
    if (Question* question = question_behind(indexed)) {
      if (!question->answer) question->answer = answer;
    } else if (cause == nullptr || !cause->from_device) {
      // Causes that lead to some other input would show that this B is no answer to an A.
      const bool is_awaited = uncaused_kept_ < questions_.size();
      uncaused_kept_ += is_awaited ? 1 : 0;
      uncaused_.add(answer, is_awaited, *causes_);
    }
  } else if (event.type.stage == EventStage::drop) {
    if (Question* question = question_behind(indexed)) question->dropped = true;
  }
  if (is_from_(event)) {
    const auto id_of = [](const Question& question) { return question.asked.id; };
    questions_.insert(std::ranges::upper_bound(questions_, event.id, {}, id_of),
                      Question{Occurrence{event.id, event.time, event.frame}});
  }
}

Pairing::Question* Pairing::question_behind(const IndexedEvent& event) {
  Question* found = nullptr;
  if (questions_.empty()) return found;
  const EventId id = causes_->find_origin(event, questions_.front().asked.id, [&](EventId origin) {
    const auto place = std::ranges::lower_bound(
        questions_, origin, {}, [](const Question& question) { return question.asked.id; });
    found = place != questions_.end() && place->asked.id == origin ? &*place : nullptr;
    return found != nullptr;
  });
  return id != EventId::none ? found : nullptr;
}

Pairs Pairing::result() const {
  Pairs result{.answer_comes_by_itself = uncaused_.comes_by_itself(*causes_)};
  for (const Question& question : questions_) {
    if (question.answer) {
      result.pairs.push_back({question.asked, *question.answer});
    } else {
      (question.dropped ? result.dropped : result.unanswered).push_back(question.asked);
    }
  }
  const std::vector<LatencyPair> guessed = uncaused_.pair_with(result.unanswered, *causes_);
  result.unanswered.erase(result.unanswered.begin(),
                          result.unanswered.begin() + std::ssize(guessed));
  result.pairs.insert(result.pairs.end(), guessed.begin(), guessed.end());
  std::ranges::sort(result.pairs, {}, [](const LatencyPair& pair) { return pair.from.id; });
  return result;
}

}  // namespace retap::inline trace
