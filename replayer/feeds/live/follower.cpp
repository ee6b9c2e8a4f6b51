#include "feeds/live/follower.hpp"

#include "retap/bindings_file.hpp"

namespace retap {

Follower::Follower(const TakeHeader& header)
    : Follower(header, parse_bindings(header.play->bindings, "the game's own bindings")) {}

Follower::Follower(const TakeHeader& header, const Bindings& bindings)
    : core_(bindings), pins_(bindings.pins) {
  decoder_.start(header, samples_);
  feed_samples(header);
}

void Follower::add(const TakeHeader& header, const Record& record) {
  switch (record.kind) {
    case RecordKind::frame:
      core_.advance(record.time, *this);
      break;
    case RecordKind::sync:
      core_.restart_filters(record.time, *this);
      break;
    case RecordKind::command:
      core_.command(record.time, parse_command(record.text), *this);
      break;
    default:
      decoder_.decode(header, record, samples_);
      feed_samples(header);
  }
}

void Follower::feed_samples(const TakeHeader& header) {
  pins_.pin_all(header, samples_);
  core_.feed(samples_, *this);
  samples_.clear();
}

}  // namespace retap
