#include "trace/pairing.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace retap::inline trace {

namespace {

/// An event that comes in every such part of a run does not wait for the player.
constexpr std::int64_t kPartsOfRun = 10;

/// Tells whose answer an event with no cause is, where only some questions are kept. The oldest
/// will not do, since a question that is left out may rightly get none. But a game takes about as
/// many frames for each answer, so the delay that fits the most answers of the run is the game's.
///
/// Where presses come at a steady pace, a delay that is one press longer fits nearly as well. A
/// slight lead therefore counts only in a run that has an answer for every question.
class AnswerOwners {
 public:
  AnswerOwners(std::span<const Occurrence> left_out, std::span<const Occurrence> kept,
               std::span<const Occurrence> answers)
      : answers_all_(answers.size() >= left_out.size() + kept.size()) {
    for (const Occurrence& asked : left_out) candidates_.push_back({asked, false});
    for (const Occurrence& asked : kept) candidates_.push_back({asked, true});
    std::ranges::sort(candidates_, {}, id_of);
    for (const Occurrence& answer : answers) vote(answer);
  }

  /// Gives the answer to a question, and says whether that is one that was left out. In order.
  bool goes_to_left_out(const Occurrence& answer) {
    Candidate* const kept = likeliest(answer, true);
    Candidate* const other = likeliest(answer, false);
    Candidate* const owner =
        kept == nullptr || (other != nullptr && fits_better(*other, *kept, answer)) ? other : kept;
    if (owner == nullptr) return false;
    owner->is_answered = true;
    return !owner->is_kept;
  }

 private:
  struct Candidate {
    Occurrence asked;
    bool is_kept;
    bool is_answered = false;
  };

  /// How many questions before an answer may be its own.
  static constexpr std::ptrdiff_t kMostCandidates = 32;
  /// With no other evidence an answer is a kept question's, unless another is this much nearer.
  static constexpr std::int64_t kMuchNearer = 3;

  static EventId id_of(const Candidate& candidate) { return candidate.asked.id; }

  std::span<Candidate> before(const Occurrence& answer) {
    const auto end = std::ranges::lower_bound(candidates_, answer.id, {}, id_of);
    return {end - std::min(end - candidates_.begin(), kMostCandidates), end};
  }

  /// A vote for each delay that the answer may have had, and for a frame more or less.
  void vote(const Occurrence& answer) {
    std::map<std::int64_t, int> own;
    for (const Candidate& candidate : before(answer)) {
      const std::int64_t delay = answer.frame - candidate.asked.frame;
      own[delay] = answers_all_ ? 2 : 1;
      own.try_emplace(delay - 1, 1);
      own.try_emplace(delay + 1, 1);
    }
    for (const auto& [delay, votes] : own) votes_[delay] += votes;
  }

  [[nodiscard]] std::int64_t votes_for(const Candidate& candidate, const Occurrence& answer) const {
    return votes_.at(answer.frame - candidate.asked.frame);
  }

  /// Of equals, the latest.
  Candidate* likeliest(const Occurrence& answer, bool is_kept) {
    Candidate* best = nullptr;
    for (Candidate& candidate : before(answer)) {
      if (candidate.is_answered || candidate.is_kept != is_kept) continue;
      if (best == nullptr || votes_for(candidate, answer) >= votes_for(*best, answer))
        best = &candidate;
    }
    return best;
  }

  [[nodiscard]] bool fits_better(const Candidate& other, const Candidate& kept,
                                 const Occurrence& answer) const {
    const std::int64_t others = votes_for(other, answer);
    const std::int64_t own = votes_for(kept, answer);
    const bool is_clear = answers_all_ || 2 * std::max(others, own) >= 3 * std::min(others, own);
    const auto frames = [&](const Candidate& one) { return answer.frame - one.asked.frame + 1; };
    return is_clear && others != own ? others > own : kMuchNearer * frames(other) < frames(kept);
  }

  bool answers_all_;
  std::vector<Candidate> candidates_;
  std::map<std::int64_t, std::int64_t> votes_;  ///< by delay, in frames
};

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

UncausedAnswers UncausedAnswers::without_answers_to(std::span<const Occurrence> left_out,
                                                    std::span<const Occurrence> kept) const {
  UncausedAnswers rest = *this;
  if (left_out.empty()) return rest;
  AnswerOwners owners(left_out, kept, answers_);
  rest.answers_.clear();
  for (const Occurrence& answer : answers_) {
    if (!owners.goes_to_left_out(answer)) rest.answers_.push_back(answer);
  }
  return rest;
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

void Pairing::add(const TraceEvent& event, Micros frame_time, bool is_kept) {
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
                      Question{Occurrence{event.id, event.time, event.frame}, is_kept});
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
  std::vector<Occurrence> left_waiting;
  for (const Question& question : questions_) {
    if (!question.is_kept) {
      ++result.left_out;
      if (!question.answer && !question.dropped) left_waiting.push_back(question.asked);
    } else if (question.answer) {
      result.pairs.push_back({question.asked, *question.answer});
    } else {
      (question.dropped ? result.dropped : result.unanswered).push_back(question.asked);
    }
  }
  const UncausedAnswers answers = uncaused_.without_answers_to(left_waiting, result.unanswered);
  result.guessed_for_left_out = answers.size() < uncaused_.size();
  const std::vector<LatencyPair> guessed = answers.pair_with(result.unanswered, *causes_);
  result.unanswered.erase(result.unanswered.begin(),
                          result.unanswered.begin() + std::ssize(guessed));
  result.pairs.insert(result.pairs.end(), guessed.begin(), guessed.end());
  std::ranges::sort(result.pairs, {}, [](const LatencyPair& pair) { return pair.from.id; });
  return result;
}

}  // namespace retap::inline trace
