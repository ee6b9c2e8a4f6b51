#include <nlohmann/json.hpp>

#include "project.hpp"

namespace retap::test {
namespace {

class Secrets : public Project {
 protected:
  void expect_none_in(const std::string& file) const {
    const std::string text = scratch.read(file);
    EXPECT_EQ(text.find("SECRET"), std::string::npos) << file;
    EXPECT_EQ(text.find("retap-test-"), std::string::npos) << file;  // the scratch folder
    EXPECT_EQ(text.find(build_path("retap")), std::string::npos) << file;
  }
};

TEST_F(Secrets, ATakeHoldsOnlyTheGamesName) {
  for (const auto& [game, name] : {std::pair{"--game lib:$PWD/g.so", "g.so"},
                                   {"--game \"run:$PWD/faulty --key=SECRET\"", "faulty"},
                                   {"--game platformer", "platformer"},
                                   {"-- $PWD/plain_sdl --key=SECRET", "plain_sdl"}}) {
    out(std::string("SDL_VIDEODRIVER=dummy retap record -o a.take --force --duration 50ms "
                    "--bindings $PWD/b.toml ") +
        game + "; retap export a.take --format jsonl -o a.jsonl");
    EXPECT_EQ(nlohmann::json::parse(out("retap info a.take --json"))["play"]["game"], name);
    expect_none_in("a.jsonl");
  }
}

TEST_F(Secrets, APageHoldsNoArgumentAndNoFolderOfTheUsers) {
  scratch.write("a.retap", "test a\nat 0s tap pad.a\nexpect no input:pad.a\n");
  const std::string game = " --game \"run:$PWD/faulty SECRET\"";
  for (const std::string& words :
       {"test $PWD/a.retap" + game, std::string("test a.retap -- $PWD/plain_sdl SECRET"),
        "latency $PWD/p.txt --bindings $PWD/b.toml" + game,
        "compare $PWD/p.txt --game \"sdl:$PWD/plain_sdl SECRET\"" + game,
        "compare p.txt --game 'run:./faulty OTHER-SECRET'" + game}) {
    SCOPED_TRACE(words);
    const std::size_t flags = words.find(' ');
    scratch.shell("rm -f page.html; $(which retap) " + words.substr(0, flags) +
                  " --html page.html" + words.substr(flags));
    expect_none_in("page.html");
  }
}

TEST_F(Secrets, OnlyTheTerminalGetsTheWholeCommandToRerun) {
  scratch.write("a.retap", "test a\nat 0s tap pad.a\nexpect no input:pad.a\n");
  const Outcome outcome = scratch.shell(
      "$(which retap) test a.retap --junit r.xml --artifacts out --game \"run:$PWD/faulty "
      "SECRET\"");
  EXPECT_THAT(outcome.out, HasSubstr("faulty SECRET"));
  for (const char* file : {"r.xml", "out/a/a/report.txt"}) {
    EXPECT_THAT(scratch.read(file), HasSubstr("--game 'run:./faulty ...'"));
    expect_none_in(file);
  }
}

}  // namespace
}  // namespace retap::test
