#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "script/checks/check.hpp"
#include "script/checks/run_history.hpp"
#include "script/format_script.hpp"
#include "support/numbers.hpp"
#include "trace/format.hpp"
#include "trace/pairing.hpp"

namespace retap::inline script {
namespace {

Focus focus_on_occurrence(const Occurrence& event) { return {event.frame, event.time, event.id}; }

/// Serves `each` too, which is a latency that no A may go without, even if it was dropped.
class LatencyCheck final : public Check {
 public:
  LatencyCheck(LatencyClaim claim, bool each) : claim_(std::move(claim)), each_(each) {}

  Needs begin(const RunView& run) override {
    history_ = run.history;
    found_ = &run.history->pairs(claim_.from, claim_.to, claim_.conditions);
    return {};
  }

  std::optional<Miss> end() override {
    const Pairs& found = *found_;
    const RunHistory::FrameEnd& last = *history_->last_frame();
    could_fail_ |= !claim_.if_answered || claim_.relation == Relation::equal ||
                   claim_.relation >= Relation::greater ||
                   claim_.limit.amount <=
                       (claim_.limit.in_frames ? 2 * last.index : (last.time + kRunTail).count());
    const std::size_t without_answer = found.unanswered.size() + found.dropped.size();
    if (found.kept() == 0) {
      return found.left_out == 0 ? Miss{expected(), "no " + from_name() + " at all"}
                                 : Miss{expected(), kept_words(found), {}, true};
    }
    const bool guessed = std::ranges::any_of(found.pairs, &LatencyPair::guessed);
    const std::string left_over = unanswered_words(without_answer, found);
    std::optional<Miss> miss = judge_unanswered(found);
    if (!miss) {
      miss = claim_.percentile ? judge_percentile(found.pairs) : judge_every_pair(found.pairs);
      if (miss) miss->actual += '\n' + left_over;
    }
    if (miss) {
      if (!claim_.conditions.empty()) miss->actual += '\n' + kept_words(found);
      if (guessed) miss->actual += '\n' + guess_words();
      if (found.guessed_for_left_out) {
        miss->actual += fmt::format(
            "\nguessed: by its timing, some {} answered a press that was not kept", to_name());
      }
      return miss;
    }

    ever_guessed_ |= guessed;
    if (without_answer > most_without_answer_) {
      most_without_answer_ = without_answer;
      unanswered_note_ = left_over + (found.unanswered.empty() ? ", but a drop" : "");
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string why_unchecked() const override {
    return could_fail_ ? "" : "no run lasts that long, so no pair takes that long";
  }

  [[nodiscard]] std::string note() const override {
    if (!ever_guessed_) return unanswered_note_;
    return guess_words() + (unanswered_note_.empty() ? "" : "; " + unanswered_note_);
  }

 private:
  [[nodiscard]] std::string from_name() const { return format_event_pattern(claim_.from); }
  [[nodiscard]] std::string to_name() const { return format_event_pattern(claim_.to); }

  [[nodiscard]] std::int64_t amount(const LatencyPair& pair) const {
    return claim_.limit.in_frames ? pair.frames() : pair.time().count();
  }

  [[nodiscard]] bool allows(const LatencyPair& pair) const {
    return satisfies(claim_.relation, amount(pair) - claim_.limit.amount);
  }

  [[nodiscard]] std::string expected() const {
    const std::string limit = format_delay(claim_.limit);
    const std::string only =
        claim_.conditions.empty() ? "" : ", if " + format_all_of(claim_.conditions);
    if (each_) return fmt::format("{} within {} of each {}{}", to_name(), limit, from_name(), only);
    return fmt::format("{}{} from {} to {}{}{}", relation_words(claim_.relation), limit,
                       from_name(), to_name(),
                       claim_.percentile ? ", at p" + format_fixed(*claim_.percentile) : "", only);
  }

  [[nodiscard]] std::string kept_words(const Pairs& found) const {
    return fmt::format("kept {} of {} {}, for which {} held in the frame before", found.kept(),
                       found.kept() + found.left_out, from_name(),
                       format_all_of(claim_.conditions));
  }

  [[nodiscard]] std::string unanswered_words(std::size_t count, const Pairs& found) const {
    const std::size_t all = found.kept();
    if (count == 0) return fmt::format("0 of {} {} went unanswered", all, from_name());
    return fmt::format("{} of {} {} got no {}", count, all, from_name(), to_name());
  }

  [[nodiscard]] std::string guess_words() const {
    return fmt::format(
        "guessed: the game gave {} no cause, so it was paired with the oldest {} "
        "that still waited",
        to_name(), from_name());
  }

  [[nodiscard]] std::optional<Miss> judge_unanswered(const Pairs& found) const {
    const bool needs_every_answer = each_ || found.pairs.empty();
    if (claim_.if_answered && !needs_every_answer) return std::nullopt;
    std::vector<Occurrence> blamed = found.unanswered;
    if (needs_every_answer) blamed.insert(blamed.end(), found.dropped.begin(), found.dropped.end());
    if (blamed.empty()) return std::nullopt;

    const Occurrence first = std::ranges::min(blamed, {}, &Occurrence::id);
    std::string actual =
        fmt::format("{}{}{}, the first {}", !each_ && found.pairs.empty() ? "no pair: " : "",
                    unanswered_words(blamed.size(), found),
                    needs_every_answer ? "" : " and no drop", when_words(first.time, first.frame));
    if (found.answer_comes_by_itself) {
      actual += fmt::format("\n{} has no cause and comes with no input too, so it is no answer",
                            to_name());
    } else if (!needs_every_answer) {
      actual += "\nif they rightly do nothing, end the line with \"if answered\"";
    }
    return Miss{expected(), actual, focus_on_occurrence(first)};
  }

  [[nodiscard]] Miss miss_at(const LatencyPair& pair, const std::string& which) const {
    const std::string time = format_time(pair.time());
    const std::string frames = counted(pair.frames(), "frame");
    const bool in_frames = claim_.limit.in_frames;
    return {expected(),
            fmt::format("{} ({}) from the {} at {}{}", in_frames ? frames : time,
                        in_frames ? time : frames, from_name(), format_time(pair.from.time), which),
            focus_on_occurrence(pair.to)};
  }

  [[nodiscard]] std::optional<Miss> judge_every_pair(const std::vector<LatencyPair>& every) const {
    const auto is_allowed = [&](const LatencyPair& pair) { return allows(pair); };
    if (std::ranges::all_of(every, is_allowed)) return std::nullopt;
    std::vector<LatencyPair> pairs = every;
    const std::size_t all = pairs.size();
    std::erase_if(pairs, is_allowed);
    const LatencyPair worst = std::ranges::max(pairs, {}, [&](const LatencyPair& pair) {
      return std::abs(amount(pair) - claim_.limit.amount);
    });
    return miss_at(worst, all == 1 ? "" : fmt::format("; {} of {} pairs miss", pairs.size(), all));
  }

  /// By nearest rank, so that the percentile is a latency that occurred.
  [[nodiscard]] std::optional<Miss> judge_percentile(std::vector<LatencyPair> pairs) const {
    constexpr std::int64_t kWhole = Fixed::from_int(100).millionths;
    const auto by_amount = [&](const LatencyPair& pair) { return amount(pair); };
    std::ranges::stable_sort(pairs, {}, by_amount);
    const std::int64_t rank =
        (claim_.percentile->millionths * std::ssize(pairs) + kWhole - 1) / kWhole;
    const LatencyPair& ranked =
        *std::ranges::lower_bound(pairs, amount(pairs[rank - 1]), {}, by_amount);
    if (allows(ranked)) return std::nullopt;
    return miss_at(ranked, fmt::format(", which is p{} of {}", format_fixed(*claim_.percentile),
                                       counted(std::ssize(pairs), "pair")));
  }

  LatencyClaim claim_;
  bool each_;
  const RunHistory* history_ = nullptr;
  const Pairs* found_ = nullptr;
  bool could_fail_ = false;

  // Over the runs in which it held.
  bool ever_guessed_ = false;
  std::size_t most_without_answer_ = 0;
  std::string unanswered_note_;
};

}  // namespace

std::unique_ptr<Check> check_of(const LatencyClaim& claim) {
  return std::make_unique<LatencyCheck>(claim, false);
}

std::unique_ptr<Check> check_of(const EachClaim& claim) {
  return std::make_unique<LatencyCheck>(LatencyClaim{.from = claim.from,
                                                     .to = claim.to,
                                                     .limit = claim.within,
                                                     .if_answered = claim.if_answered,
                                                     .conditions = claim.conditions},
                                        !claim.if_answered);
}

}  // namespace retap::inline script
