#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

namespace retap {

/// A list with a fixed capacity, so that adding never allocates. Unlike a reserved vector, it keeps
/// its capacity when it is copied.
template <typename Item>
class BoundedList {
 public:
  explicit BoundedList(std::size_t capacity = 0) : items_(capacity) {}

  void reserve(std::size_t capacity) { items_.resize(std::max(capacity, items_.size())); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool full() const { return size_ == items_.size(); }

  Item* begin() { return items_.data(); }
  Item* end() { return items_.data() + size_; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + size_; }

  Item& operator[](std::size_t index) {
    assert(index < size_);
    return items_[index];
  }
  const Item& operator[](std::size_t index) const {
    assert(index < size_);
    return items_[index];
  }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }
  [[nodiscard]] const Item& back() const { return (*this)[size_ - 1]; }

  void push_back(const Item& item) {
    assert(!full());
    items_[size_++] = item;
  }
  void pop_back() {
    assert(!empty());
    --size_;
  }
  void clear() { size_ = 0; }

  void erase(Item* item) {
    assert(item >= begin() && item < end());
    std::move(item + 1, end(), item);
    --size_;
  }

  template <typename Predicate>
  void erase_if(Predicate predicate) {
    size_ = static_cast<std::size_t>(std::remove_if(begin(), end(), predicate) - begin());
  }

 private:
  std::vector<Item> items_;
  std::size_t size_ = 0;
};

}  // namespace retap
