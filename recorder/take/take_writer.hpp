#pragma once

#include <memory>
#include <string>

#include "model/record.hpp"

namespace retap {

/// A take that appears whole at `finish`, or not at all. Throws `Error`.
std::unique_ptr<RecordSink> create_take(const std::string& path, bool overwrite);

/// A take that grows on disk as it is recorded. `write` never waits for the disk, and closes a
/// chunk when 200 ms of the wall clock have passed, so call it often, with no records too. A
/// failure of the disk is thrown by a later call.
std::unique_ptr<RecordSink> create_live_take(const std::string& path, bool overwrite);

}  // namespace retap
