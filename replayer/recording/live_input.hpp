#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "edit/header_join.hpp"
#include "live/live_source.hpp"
#include "model/sample_codec.hpp"

namespace retap {

/// The devices that retap reads and the samples that a game hands over, as one stream of records
/// under one header. Its clock starts with the game's first frame.
class LiveInput {
 public:
  explicit LiveInput(LiveSource& source);

  [[nodiscard]] TakeHeader& header() { return header_; }
  [[nodiscard]] Micros now() const { return origin_ ? source_->now() - *origin_ : Micros{0}; }
  void start_clock() { origin_ = source_->now(); }

  /// Each appends records that apply later than `delivered`, in order. `read_until` waits.
  void read_until(Micros time, Micros delivered, std::vector<Record>& records);
  void capture(const Sample& sample, Micros delivered, std::vector<Record>& records);

 private:
  void adopt_new_devices();
  void append(Record record, Micros delivered, std::vector<Record>& records);

  LiveSource* source_;
  TakeHeader header_;
  SampleEncoder encoder_;
  HeaderJoin join_;
  std::vector<Record> read_;
  std::optional<Micros> origin_;
  Micros last_{};
};

}  // namespace retap
