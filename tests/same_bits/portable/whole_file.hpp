#pragma once

#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include "retap/error.hpp"

namespace retap::test {

inline std::string file_bytes(const std::string& path) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw Error({path}, "is empty or cannot be read");
  }
  return std::move(bytes).str();
}

}  // namespace retap::test
