#pragma once

#include <memory>
#include <string>

#include "model/record.hpp"
#include "retap/error.hpp"

namespace retap::inline take {

/// A take is cut or corrupt. The cause gives the offset, and names `recover`.
class DamagedTake : public Error {
 public:
  using Error::Error;
};

/// Checks every checksum first, so that nothing is played of a take that is not whole. Its header
/// is complete from the start. Throws `Error`.
std::unique_ptr<RecordSource> open_take(const std::string& path);

/// The end of a message about a take that is not whole.
std::string recover_advice(const std::string& path);

}  // namespace retap::inline take
