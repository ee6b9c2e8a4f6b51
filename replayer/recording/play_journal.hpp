#pragma once

#include <string>
#include <vector>

#include "model/record.hpp"

namespace retap {

/// Puts a play's records in time order before they are written. Within a frame they come out of
/// order: the devices are read ahead of the fixed steps that send commands.
class PlayJournal {
 public:
  void add(const Record& record) { entries_.push_back({record, {}}); }
  void add(RecordKind kind, Micros time, std::string text = {});

  void write_until(Micros time, const TakeHeader& header, RecordSink& sink);

 private:
  struct Entry {
    Record record;
    std::string text;
  };

  std::vector<Entry> entries_;
};

}  // namespace retap
