#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "expect/checks.hpp"
#include "expect/wording.hpp"
#include "latency/pairing.hpp"
#include "script/format_script.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

/// Serves `each` too, which is a latency that no A may go without.
class LatencyCheck final : public Check {
 public:
  LatencyCheck(LatencyClaim claim, bool each) : claim_(std::move(claim)), each_(each) {}

  void begin(const RunView& /*run*/) override {
    pairing_.emplace([this](const TraceEvent& event) { return claim_.from.matches(event); },
                     [this](const TraceEvent& event) { return claim_.to.matches(event); });
    by_amount_.clear();
    pairs_ = 0;
    guessed_ = false;
  }

  void add(const TraceFrame& frame) override {
    if (frame.events.empty()) return;
    for (const LatencyPair& pair : pairing_->add(frame)) {
      ++pairs_;
      guessed_ |= pair.guessed;
      const Bucket first{pair.from.time, pair.time, pair.frames, focus_on(pair.to)};
      const std::int64_t amount = claim_.limit.in_frames ? pair.frames : pair.time.count();
      ++by_amount_.try_emplace(amount, first).first->second.pairs;
    }
  }

  std::optional<Miss> end() override {
    const std::vector<TraceEvent> unanswered = pairing_->unanswered();
    const std::string left_over = unanswered_words(std::ssize(unanswered));
    if (pairs_ == 0 && unanswered.empty()) return Miss{expected(), "no " + from_name() + " at all"};
    if (!unanswered.empty() && (each_ || pairs_ == 0)) {
      return Miss{expected(),
                  fmt::format("{}{}, the first {}{}", each_ ? "" : "no pair: ", left_over,
                              when_words(unanswered[0].time, unanswered[0].frame),
                              guessed_ ? '\n' + guess_words() : ""),
                  focus_on(unanswered[0])};
    }
    std::optional<Miss> miss = claim_.percentile ? judge_percentile() : judge_every_pair();
    if (miss) {
      miss->actual += '\n' + left_over + (guessed_ ? '\n' + guess_words() : "");
      return miss;
    }
    ever_guessed_ |= guessed_;
    if (unanswered.size() > most_unanswered_) {
      most_unanswered_ = unanswered.size();
      unanswered_note_ = left_over;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string note() const override {
    if (!ever_guessed_) return unanswered_note_;
    return guess_words() + (unanswered_note_.empty() ? "" : "; " + unanswered_note_);
  }

 private:
  /// The pairs that took equally long, and the first of them.
  struct Bucket {
    Micros asked{};
    Micros time{};
    std::int64_t frames = 0;
    Focus answer;
    std::int64_t pairs = 0;
  };

  [[nodiscard]] std::string from_name() const { return format_event_pattern(claim_.from); }
  [[nodiscard]] std::string to_name() const { return format_event_pattern(claim_.to); }

  [[nodiscard]] bool allows(std::int64_t amount) const {
    return satisfies(claim_.relation, amount - claim_.limit.amount);
  }

  [[nodiscard]] std::string expected() const {
    const std::string limit = format_delay(claim_.limit);
    if (each_) return fmt::format("{} within {} of each {}", to_name(), limit, from_name());
    return fmt::format("{}{} from {} to {}{}", relation_words(claim_.relation), limit, from_name(),
                       to_name(),
                       claim_.percentile ? ", at p" + format_fixed(*claim_.percentile) : "");
  }

  [[nodiscard]] std::string unanswered_words(std::int64_t unanswered) const {
    if (unanswered == 0) return fmt::format("0 of {} {} went unanswered", pairs_, from_name());
    return fmt::format("{} of {} {} got no {}", unanswered, unanswered + pairs_, from_name(),
                       to_name());
  }

  [[nodiscard]] std::string guess_words() const {
    return fmt::format("guessed: the game gave {} no cause, so it was paired with the latest {}",
                       to_name(), from_name());
  }

  [[nodiscard]] Miss miss_at(const Bucket& bucket, const std::string& which) const {
    const std::string time = format_time(bucket.time);
    const std::string frames = counted(bucket.frames, "frame");
    const bool in_frames = claim_.limit.in_frames;
    return {expected(),
            fmt::format("{} ({}) from the {} at {}{}", in_frames ? frames : time,
                        in_frames ? time : frames, from_name(), format_time(bucket.asked), which),
            bucket.answer};
  }

  [[nodiscard]] std::optional<Miss> judge_every_pair() const {
    const Bucket* worst = nullptr;
    std::int64_t furthest = -1;
    std::int64_t failing = 0;
    for (const auto& [amount, bucket] : by_amount_) {
      if (allows(amount)) continue;
      failing += bucket.pairs;
      if (const std::int64_t off = std::abs(amount - claim_.limit.amount); off > furthest) {
        furthest = off;
        worst = &bucket;
      }
    }
    if (worst == nullptr) return std::nullopt;
    return miss_at(*worst,
                   pairs_ == 1 ? "" : fmt::format("; {} of {} pairs miss", failing, pairs_));
  }

  /// By nearest rank, so that the percentile is a latency that occurred.
  [[nodiscard]] std::optional<Miss> judge_percentile() const {
    constexpr std::int64_t kWhole = Fixed::from_int(100).millionths;
    std::int64_t rank = (claim_.percentile->millionths * pairs_ + kWhole - 1) / kWhole;
    auto entry = by_amount_.begin();
    for (; rank > entry->second.pairs; ++entry) rank -= entry->second.pairs;
    if (allows(entry->first)) return std::nullopt;
    return miss_at(entry->second,
                   fmt::format(", which is p{} of {}", format_fixed(*claim_.percentile),
                               counted(pairs_, "pair")));
  }

  LatencyClaim claim_;
  bool each_;

  std::optional<Pairing> pairing_;
  std::map<std::int64_t, Bucket> by_amount_;
  std::int64_t pairs_ = 0;
  bool guessed_ = false;

  // Over the runs in which it held.
  bool ever_guessed_ = false;
  std::size_t most_unanswered_ = 0;
  std::string unanswered_note_;
};

}  // namespace

std::unique_ptr<Check> check_of(const LatencyClaim& claim) {
  return std::make_unique<LatencyCheck>(claim, false);
}

std::unique_ptr<Check> check_of(const EachClaim& claim) {
  return std::make_unique<LatencyCheck>(
      LatencyClaim{.from = claim.from, .to = claim.to, .limit = claim.within}, true);
}

}  // namespace retap
