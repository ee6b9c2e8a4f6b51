#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "retap/trace.hpp"

// Frames as bytes, for one build of retap to read back in the same order. A name is spelled out the
// first time, and numbered after that.

namespace retap {

class FrameEncoder {
 public:
  void encode(const TraceFrame& frame, std::string& bytes);

 private:
  void put_name(const std::string& name, std::string& bytes);

  std::unordered_map<std::string, std::size_t> numbers_;
};

class FrameDecoder {
 public:
  /// Takes one frame off the front of `bytes`.
  void decode(std::string_view& bytes, TraceFrame& frame);

 private:
  std::string take_name(std::string_view& bytes);

  std::vector<std::string> names_;
};

}  // namespace retap
