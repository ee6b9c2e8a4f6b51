#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "expect/known_names.hpp"
#include "retap/gtest.hpp"

namespace retap::gtest {

struct Trace::Run {
  std::vector<TraceFrame> frames;
  KnownNames names;
};

}  // namespace retap::gtest
