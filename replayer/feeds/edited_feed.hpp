#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "run/feed.hpp"

namespace retap::inline feeds {

/// May change a sample's value, and returns whether to keep it.
using SampleEdit = std::function<bool(Sample&)>;

/// Another feed, with some of its samples changed or left out.
class EditedFeed final : public Feed {
 public:
  EditedFeed(std::shared_ptr<Feed> whole, SampleEdit edit)
      : whole_(std::move(whole)), edit_(std::move(edit)) {}

  const Cue* peek() override {
    for (; whole_->peek() != nullptr; whole_->pop()) {
      next_ = *whole_->peek();
      if (next_.command || edit_(next_.sample)) return &next_;
    }
    return nullptr;
  }

  void pop() override { whole_->pop(); }
  bool waiting() override { return whole_->waiting(); }
  std::optional<Micros> next_frame_mark() override { return whole_->next_frame_mark(); }
  Micros default_end() override { return whole_->default_end(); }
  void on_start(const Bindings& bindings) override { whole_->on_start(bindings); }
  void on_sync(std::string_view name, Micros time) override { whole_->on_sync(name, time); }
  void on_frame(const TraceFrame& frame) override { whole_->on_frame(frame); }

 private:
  std::shared_ptr<Feed> whole_;
  SampleEdit edit_;
  Cue next_;
};

/// `release` is `kNever` if the control was not let go.
inline SampleEdit without_press(const ControlRef& control, Micros press, Micros release) {
  return [=](const Sample& sample) {
    const Micros time = sample.device_time();
    return !is_sample_of(control, sample) || time < press ||
           (time >= release && (time != press || sample.value == Fixed{}));
  };
}

}  // namespace retap::inline feeds
