#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace retap {

/// A place in a user's file. Lines count from 1; 0 stands for the file as a whole.
struct Place {
  std::string file;
  std::int64_t line = 0;
};

/// Bad usage or bad input. `what()` reads `FILE:LINE: CAUSE`, less the parts that are unknown.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : Error(Place{}, cause) {}
  Error(Place place, std::string cause);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Place place_;
  std::string cause_;
};

}  // namespace retap
