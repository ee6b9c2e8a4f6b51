#pragma once

// Only the header's types are wanted here: this is the other side of its calls.
#define RETAP_DISABLE
#include <deque>
#include <string>
#include <vector>

#include "integrations/c/include/retap/retap.h"
#include "retap/session.hpp"

namespace retap {

/// Owns what the C interface's structs point to. Each is valid until the next of its kind.
class CViews {
 public:
  const retap_input* of(const FrameInput& input);
  const retap_result* of(CommandResult result);

 private:
  const char* keep(std::string name) { return names_.emplace_back(std::move(name)).c_str(); }

  std::deque<std::string> names_;
  std::vector<retap_sample> samples_;
  std::vector<retap_action> actions_;
  std::vector<retap_action_value> values_;
  retap_input input_{};

  CommandResult outcome_;
  std::vector<const char*> conflicts_;
  retap_result result_{};
};

}  // namespace retap
