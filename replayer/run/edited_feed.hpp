#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "run/feed.hpp"

namespace retap::inline run {

/// Passes everything on to another feed, which has been started. Override what is to differ.
class FeedFilter : public Feed {
 public:
  explicit FeedFilter(std::shared_ptr<Feed> whole) : whole_(std::move(whole)) {}

  const Cue* peek() override { return whole_->peek(); }
  void pop() override { whole_->pop(); }
  bool waiting() override { return whole_->waiting(); }
  std::optional<Micros> next_frame_mark() override { return whole_->next_frame_mark(); }
  Micros default_end() override { return whole_->default_end(); }
  [[nodiscard]] std::optional<TakeDevice> describe(DeviceId device) const override {
    return whole_->describe(device);
  }
  void on_sync(std::string_view name, Micros time) override { whole_->on_sync(name, time); }
  void on_frame_begin(const Frame& frame, const Input& core) override {
    whole_->on_frame_begin(frame, core);
  }
  void on_frame(const TraceFrame& frame) override { whole_->on_frame(frame); }
  void on_end(Micros time) override { whole_->on_end(time); }

 protected:
  [[nodiscard]] Feed& whole() const { return *whole_; }

 private:
  std::shared_ptr<Feed> whole_;
};

/// May change a sample's value, and returns whether to keep it.
using SampleEdit = std::function<bool(Sample&)>;

/// Gives a branch its input, from the trunk's feed as that stands.
using ChangeFeed = std::function<std::shared_ptr<Feed>(std::shared_ptr<Feed>, const Bindings&)>;

ChangeFeed edit_samples(SampleEdit edit);

/// One change and then the other. Either may be empty.
ChangeFeed both_changes(ChangeFeed first, ChangeFeed second);

/// A control's time down. `release` is `kNever` if it is not let go.
struct Stroke {
  ControlRef control;
  Micros press{};
  Micros release = kNever;
};

SampleEdit without_press(const Stroke& stroke);

/// Moves a press and its release. The other samples of its control keep their order with them.
ChangeFeed move_press(const Stroke& stroke, Micros press_by, Micros release_by);

}  // namespace retap::inline run
