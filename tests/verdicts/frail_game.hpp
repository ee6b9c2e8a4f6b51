#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {

/// A folder with the SDL game `frail`, a start script that hides how its command ended, and two
/// taps of its key.
class FrailGame : public testing::Test {
 protected:
  FrailGame() {
    std::filesystem::create_symlink(build_path("tests/verdicts/frail"), scratch.path("frail"));
    scratch.write("start.sh", "\"$@\"\necho bye\n");
    scratch.write("taps.txt", "at 105ms tap key.space\nat 505ms tap key.space\n");
  }

  /// `lines` follow the `test` line.
  Outcome test(const std::string& settings, const std::string& lines,
               const std::string& flags = "") const {
    scratch.write("t.retap", settings + "\ntest \"t\"\n" + lines + '\n');
    return scratch.shell("retap test t.retap " + flags);
  }

  Scratch scratch;
};

/// It exits with this status, and says this on either stream.
MATCHER_P2(EndsSaying, status, words, "") {
  *result_listener << "status " << arg.status << '\n' << arg.out << arg.err;
  return arg.status == status && (arg.out + arg.err).find(words) != std::string::npos;
}

}  // namespace retap::test
