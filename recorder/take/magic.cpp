#include "take/magic.hpp"

#include <functional>
#include <numeric>

#include "files/input_file.hpp"
#include "retap/error.hpp"

namespace retap {

bool starts_as_take(std::string_view start) {
  start = start.substr(0, kTakeMagic.size());
  const std::size_t alike = std::inner_product(start.begin(), start.end(), kTakeMagic.begin(),
                                               std::size_t{0}, std::plus(), std::equal_to());
  return alike > 0 && (alike == start.size() || alike + 1 == kTakeMagic.size());
}

bool is_take(const std::string& path) {
  try {
    return starts_as_take(InputFile(path).read(0, kTakeMagic.size()));
  } catch (const Error&) {
    return false;
  }
}

bool has_lost_its_magic(const std::string& path) {
  if (!path.ends_with(".take")) return false;
  const std::string start = InputFile(path).read(0, 4096);
  return start.empty() || start.find('\0') != std::string::npos;
}

}  // namespace retap
