#include "model/record.hpp"

#include "retap/error.hpp"

namespace retap::inline take {

void validate(const TakeHeader& header, const Record& record) {
  if (record.kind > RecordKind::state) throw Error("a record's kind is unknown");
  if (record.time < Micros{0} || record.time >= kNever) throw Error("a time is out of range");
  if (record.late < Micros{0} || record.late > record.time) {
    throw Error("a record is late by more than its time");
  }
  if (names_channel(record.kind) && record.index >= header.channels.size()) {
    throw Error("a record's channel is not declared");
  }
  if (names_device(record.kind) && record.index >= header.devices.size()) {
    throw Error("a record's device is not declared");
  }
  if (record.kind == RecordKind::battery && (record.value < 0 || record.value > 100)) {
    throw Error("a battery's charge is not from 0 to 100");
  }
}

void copy_records(RecordSource& source, RecordSink& sink) {
  for (auto records = source.read(); !records.empty(); records = source.read()) {
    sink.write(source.header(), records);
  }
  sink.finish(source.header(), source.end_time());
}

}  // namespace retap::inline take
