// The flags and JSON keys of the first release. Later versions may add to them.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "compat/frozen.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

std::vector<std::string> split_at(char separator, const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty() && !part.starts_with('#')) parts.push_back(part);
  }
  return parts;
}

/// From the first column of a command's help, whose lines start like `  -o,--output FILE`.
std::set<std::string> flags_in(const std::string& help) {
  std::set<std::string> flags;
  for (const std::string& line : split_at('\n', help)) {
    if (!line.starts_with("  -")) continue;
    for (const std::string& flag : split_at(',', split_at(' ', line).front())) flags.insert(flag);
  }
  return flags;
}

TEST(FrozenCommands, EachKeepsItsFlags) {
  const Frozen frozen;
  const std::vector<std::string> lines = split_at('\n', frozen.read("flags.txt"));
  ASSERT_EQ(lines.size(), 19U);
  for (const std::string& line : lines) {
    const std::size_t colon = line.find(':');
    EXPECT_THAT(flags_in(frozen.printed_by(line.substr(0, colon) + " --help")),
                testing::IsSupersetOf(split_at(' ', line.substr(colon + 1))))
        << line;
  }
}

TEST(FrozenCommands, EachKeepsItsJsonKeysAndTheirTypes) {
  const Frozen frozen;
  const Xvfb xvfb;  // so that `devices` has a keyboard to list
  Outcome last;
  std::string command;
  int checked = 0;
  for (const std::string& line : split_at('\n', frozen.read("json_keys.txt"))) {
    if (line.starts_with("$ ")) {
      command = line.substr(2);
      last = frozen.shell(xvfb.on_display("bash -c " + shell_word(command)) +
                          " | jq -rf key_paths.jq");
      last.out.insert(0, "\n");
    } else {
      EXPECT_TRUE(last.out.find('\n' + line + '\n') != std::string::npos)
          << command << "\nlacks " << line << '\n'
          << last.err;
      ++checked;
    }
  }
  EXPECT_GT(checked, 300);
}

}  // namespace
}  // namespace retap::test
