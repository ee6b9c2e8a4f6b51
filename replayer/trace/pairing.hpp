#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "trace/cause_index.hpp"

namespace retap::inline trace {

/// One occurrence of an event. A question has its own time, and an answer its frame's.
struct Occurrence {
  EventId id = EventId::none;
  Micros time{};
  std::int64_t frame = 0;
};

struct LatencyPair {
  Occurrence from;
  Occurrence to;
  bool guessed = false;  ///< `to` gave no cause

  [[nodiscard]] Micros time() const { return to.time - from.time; }
  [[nodiscard]] std::int64_t frames() const { return to.frame - from.frame; }
};

/// The occurrences of an event that no input is known to have caused, and the guess at what they
/// answer. Where several questions wait, any could be the one. The oldest is taken, since that
/// reading gives the longest latency.
class UncausedAnswers {
 public:
  /// `is_awaited`: there have been more questions than answers here; other answers are not kept.
  void add(const Occurrence& answer, bool is_awaited, const CauseIndex& causes);

  /// Whether it comes again and again with no input, as a clock's tick does, and so answers
  /// nothing.
  [[nodiscard]] bool comes_by_itself(const CauseIndex& causes) const;

  /// The same without the answers that fit one of `left_out` better than any of `kept`. Both are
  /// questions that still wait, in order.
  [[nodiscard]] UncausedAnswers without_answers_to(std::span<const Occurrence> left_out,
                                                   std::span<const Occurrence> kept) const;

  /// `waiting` are the questions that got neither an answer with a cause nor a drop, in order. The
  /// pairs are of the first of them.
  [[nodiscard]] std::vector<LatencyPair> pair_with(std::span<const Occurrence> waiting,
                                                   const CauseIndex& causes) const;

  [[nodiscard]] std::size_t size() const { return answers_.size(); }

 private:
  std::vector<Occurrence> answers_;
  std::int64_t last_frame_ = -1;
  std::int64_t frames_ = 0;  ///< that have it
  std::int64_t frames_before_input_ = 0;
  std::int64_t frames_until_last_ = 0;
  std::int64_t longest_pause_ = 0;  ///< in frames
};

/// What became of the As of a run that were kept. Each list is in their order.
struct Pairs {
  std::vector<LatencyPair> pairs;
  std::vector<Occurrence> dropped;
  std::vector<Occurrence> unanswered;
  bool answer_comes_by_itself = false;
  std::size_t left_out = 0;           ///< how many As were not kept
  bool guessed_for_left_out = false;  ///< a B with no cause was put down to one of those

  [[nodiscard]] std::size_t kept() const {
    return pairs.size() + dropped.size() + unanswered.size();
  }
};

/// Pairs each A with the first B that it causes, as a run streams by.
class Pairing {
 public:
  using Matcher = std::function<bool(const TraceEvent&)>;

  /// `causes` must see each frame before `add` gets its events, and outlive this.
  Pairing(Matcher is_from, Matcher is_to, const CauseIndex& causes);

  /// Needs each A, each B and each drop. An A that is not kept is left out of the result, together
  /// with its answer.
  void add(const TraceEvent& event, Micros frame_time, bool is_kept = true);

  [[nodiscard]] Pairs result() const;

 private:
  struct Question {
    Occurrence asked;
    bool is_kept = true;
    std::optional<Occurrence> answer{};
    bool dropped = false;
  };

  /// The nearest A among the event's causes, or null.
  Question* question_behind(const IndexedEvent& event);

  Matcher is_from_;
  Matcher is_to_;
  const CauseIndex* causes_;
  std::vector<Question> questions_;  ///< by id
  UncausedAnswers uncaused_;
  std::size_t uncaused_kept_ = 0;
};

}  // namespace retap::inline trace
