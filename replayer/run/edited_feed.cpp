#include "run/edited_feed.hpp"

#include <algorithm>
#include <deque>

namespace retap::inline run {
namespace {

class EditedFeed final : public FeedFilter {
 public:
  EditedFeed(std::shared_ptr<Feed> feed, SampleEdit edit)
      : FeedFilter(std::move(feed)), edit_(std::move(edit)) {}

  const Cue* peek() override {
    for (; whole().peek() != nullptr; whole().pop()) {
      next_ = *whole().peek();
      if (next_.command || edit_(next_.sample)) return &next_;
    }
    return nullptr;
  }

 private:
  SampleEdit edit_;
  Cue next_;
};

class NudgedFeed final : public FeedFilter {
 public:
  NudgedFeed(std::shared_ptr<Feed> feed, const Stroke& stroke, Micros press_by, Micros release_by)
      : FeedFilter(std::move(feed)),
        stroke_(stroke),
        press_(stroke.press + press_by),
        release_(stroke.release + release_by) {}

  const Cue* peek() override {
    if (const Cue* cue = done_ ? nullptr : whole().peek();
        cue != nullptr && cue->sample.device_time() >= std::min(stroke_.press, press_))
      gather();
    return moved_.empty() ? whole().peek() : &moved_.front();
  }

  void pop() override { moved_.empty() ? whole().pop() : moved_.pop_front(); }

 private:
  void gather() {
    done_ = true;
    const Micros last = stroke_.release == kNever ? std::max(stroke_.press, press_)
                                                  : std::max(stroke_.release, release_);
    for (; whole().peek() != nullptr; whole().pop()) {
      Cue cue = *whole().peek();
      const Micros at = cue.sample.device_time();
      if (at > last) break;
      if (is_sample_of(stroke_.control, cue.sample)) cue.sample.time += moved_time(at) - at;
      moved_.push_back(std::move(cue));
    }
    std::ranges::stable_sort(moved_, {}, [](const Cue& cue) { return cue.sample.time; });
  }

  [[nodiscard]] Micros moved_time(Micros at) const {
    if (at < stroke_.press) return std::min(at, press_);
    if (at < stroke_.release) return std::min(at + press_ - stroke_.press, release_);
    return at == stroke_.release ? release_ : std::max(at, release_);
  }

  Stroke stroke_;
  Micros press_;
  Micros release_;
  bool done_ = false;
  std::deque<Cue> moved_;  ///< all the cues around the press, in their new order
};

}  // namespace

ChangeFeed edit_samples(SampleEdit edit) {
  return [edit = std::move(edit)](std::shared_ptr<Feed> feed, const Bindings& /*bindings*/) {
    return std::make_shared<EditedFeed>(std::move(feed), edit);
  };
}

ChangeFeed both_changes(ChangeFeed first, ChangeFeed second) {
  if (!first || !second) return first ? first : second;
  return [first = std::move(first), second = std::move(second)](std::shared_ptr<Feed> feed,
                                                                const Bindings& bindings) {
    return second(first(std::move(feed), bindings), bindings);
  };
}

SampleEdit without_press(const Stroke& stroke) {
  return [stroke](const Sample& sample) {
    const Micros time = sample.device_time();
    if (!is_sample_of(stroke.control, sample) || time < stroke.press) return true;
    // The release of a button goes too. That of an axis leaves it where it comes to rest.
    if (time == stroke.release && time != stroke.press &&
        control_type(sample.control) == ControlType::button)
      return sample.value != Fixed{};
    return time >= stroke.release && (time != stroke.press || sample.value == Fixed{});
  };
}

ChangeFeed move_press(const Stroke& stroke, Micros press_by, Micros release_by) {
  return [=](std::shared_ptr<Feed> feed, const Bindings& /*bindings*/) {
    return std::make_shared<NudgedFeed>(std::move(feed), stroke, press_by, release_by);
  };
}

}  // namespace retap::inline run
