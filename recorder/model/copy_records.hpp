#pragma once

#include "model/record.hpp"

namespace retap {

/// Writes all of `source` to `sink`, and finishes it.
inline void copy_records(RecordSource& source, RecordSink& sink) {
  for (auto records = source.read(); !records.empty(); records = source.read()) {
    sink.write(source.header(), records);
  }
  sink.finish(source.header(), source.end_time());
}

}  // namespace retap
