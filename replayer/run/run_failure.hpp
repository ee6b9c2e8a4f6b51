#pragma once

#include <stdexcept>

namespace retap {

/// The game crashed, hung, or did not do what the run waited for. The input is not at fault, so
/// this fails a test or gives exit status 1.
class RunFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace retap
