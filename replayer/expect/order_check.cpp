#include <algorithm>

#include "expect/checks.hpp"
#include "expect/run_history.hpp"
#include "expect/wording.hpp"

namespace retap {
namespace {

class OrderCheck final : public Check {
 public:
  explicit OrderCheck(const OrderClaim& claim) : claim_(claim) {}

  Needs begin(const RunView& run) override {
    history_ = run.history;
    slots_.assign(claim_.events.size(), {});
    latest_.reset();
    inversion_.reset();
    return {claim_.events};
  }

  void add_event(const TraceEvent& event, const TraceFrame& /*frame*/) override {
    if (claim_.each_frame && latest_ && latest_->event.frame != event.frame) {
      for (Slot& slot : slots_) slot.seen_lately = false;
      latest_.reset();
    }
    for (std::size_t place = 0; place < slots_.size(); ++place) look(event, place);
  }

  std::optional<Miss> end() override {
    const auto missing = std::ranges::find(slots_, false, &Slot::seen);
    if (missing == slots_.end()) return inversion_;
    const EventPattern& event = claim_.events[missing - slots_.begin()];
    const Clue clue = history_->clue(event, {}, {});
    return Miss{expected(), "no " + format_event_pattern(event) + clue.words(), clue.focus()};
  }

  [[nodiscard]] std::string why_unchecked() const override {
    return ever_compared_ ? "" : "no frame has two of these events; leave out \"each frame\"";
  }

 private:
  struct Slot {
    bool seen = false;
    bool seen_lately = false;  ///< in the span that is put in order: the run, or this frame
  };

  /// The first occurrence that stands furthest on in the claim.
  struct Latest {
    std::size_t place;
    TraceEvent event;
  };

  void look(const TraceEvent& event, std::size_t place) {
    Slot& slot = slots_[place];

    if (slot.seen_lately || !claim_.events[place].matches(event)) return;
    slot.seen = slot.seen_lately = true;
    ever_compared_ |= latest_.has_value();
    if (!latest_ || latest_->place < place) {
      latest_ = Latest{place, event};
    } else if (!inversion_) {
      inversion_ =
          Miss{expected(), event_words(latest_->event) + " came before " + event_words(event),
               focus_on(latest_->event)};
    }
  }

  [[nodiscard]] std::string expected() const {
    std::string text;
    for (const EventPattern& event : claim_.events) {
      text += (text.empty() ? "" : ", then ") + format_event_pattern(event);
    }
    return text + (claim_.each_frame ? ", in each frame" : "");
  }

  const OrderClaim& claim_;
  const RunHistory* history_ = nullptr;
  std::vector<Slot> slots_;
  std::optional<Latest> latest_;
  std::optional<Miss> inversion_;
  bool ever_compared_ = false;  ///< in any run
};

}  // namespace

std::unique_ptr<Check> check_of(const OrderClaim& claim) {
  return std::make_unique<OrderCheck>(claim);
}

}  // namespace retap
