#pragma once

#include <linux/input.h>

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/system.hpp"
#include "evdev/description.hpp"

namespace retap::test {

struct InputChange {
  std::uint16_t type = 0;
  std::uint16_t code = 0;
  std::int32_t value = 0;
};

/// One of `MockInput`'s nodes.
class MockNode {
 public:
  MockNode(EvdevDescription description, std::string serial, int number);
  MockNode(const MockNode&) = delete;
  MockNode& operator=(const MockNode&) = delete;
  ~MockNode();

  [[nodiscard]] std::string path() const { return "/dev/input/event" + std::to_string(number_); }

  /// One report, with this time stamp.
  void send(const std::vector<InputChange>& changes, Micros time = monotonic_now());
  /// The changes happen, but their events are lost.
  void overflow(const std::vector<InputChange>& changes);

  /// What the kernel would answer; empty for a request that it would refuse.
  std::string answer(unsigned long request);

 private:
  friend class MockInput;

  void apply(const std::vector<InputChange>& changes);
  void write_events(const std::vector<InputChange>& changes, Micros time) const;

  std::mutex mutex_;
  EvdevDescription description_;
  std::string serial_;
  int number_;
  int events_ = -1;
};

/// A `/dev/input` of the test's own, by umockdev, which only a `mocked` command sees.
class MockInput {
 public:
  MockInput();
  MockInput(const MockInput&) = delete;
  MockInput& operator=(const MockInput&) = delete;
  ~MockInput();

  /// Nodes are numbered from 0, in the order plugged, unless given a `number`.
  MockNode& plug(const EvdevDescription& description, const std::string& serial = "",
                 int number = -1);
  void unplug(const MockNode& node);

  /// Takes the permission to read it away from a `mocked` command.
  void forbid(const MockNode& node) const;

  [[nodiscard]] static std::string mocked(const std::string& command);

 private:
  struct Testbed;

  std::deque<MockNode> nodes_;
  std::unique_ptr<Testbed> testbed_;
};

}  // namespace retap::test
