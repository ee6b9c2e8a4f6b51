#pragma once

#include <string>
#include <vector>

namespace retap::inline probes {

/// Something that a probe can name.
struct ProbeOffer {
  std::string words;  ///< `hero.y`, or `call Player::jump(int)`
  std::string type;   ///< empty for a function
  std::string source;
};

/// The globals, their members and the functions of a program or a library whose names hold `text`,
/// in any letter case. If `text` is an expression, its members too. Throws `Error`.
std::vector<ProbeOffer> list_probes(const std::string& path, const std::string& text);

}  // namespace retap::inline probes
