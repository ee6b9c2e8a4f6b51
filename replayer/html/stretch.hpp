#pragma once

#include <cstddef>
#include <deque>
#include <utility>

#include "retap/time.hpp"

namespace retap {

/// Of a stream of items that have a `time`, keeps an unbroken stretch around one moment.
template <typename Item>
class Stretch {
 public:
  Stretch(std::size_t limit, Micros centre) : limit_(limit), centre_(centre) {}

  void add(Item item) {
    if (to_ != kNever) return;
    if (items_.size() == limit_) {
      if (items_[limit_ / 2].time >= centre_) {
        to_ = item.time;
        return;
      }
      items_.pop_front();
      from_ = items_.front().time;
    }
    items_.push_back(std::move(item));
  }

  [[nodiscard]] const std::deque<Item>& items() const { return items_; }
  /// Nothing between these was left out.
  [[nodiscard]] Micros from() const { return from_; }
  [[nodiscard]] Micros to() const { return to_; }

 private:
  std::size_t limit_;
  Micros centre_;
  Micros from_{};
  Micros to_ = kNever;
  std::deque<Item> items_;
};

}  // namespace retap
