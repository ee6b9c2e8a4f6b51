#include <pwd.h>
#include <unistd.h>

#include <map>
#include <sstream>

#include "feeds/take_feed.hpp"
#include "games/kinds.hpp"
#include "games/run_game.hpp"
#include "project.hpp"

namespace retap::test {
namespace {

class FreshHomes : public Project, public testing::WithParamInterface<std::string> {
 protected:
  static std::string game() {
    return shell_word(GetParam().substr(0, 4) + build_path("tests/files/" + GetParam().substr(4)));
  }

  /// What the game was told in its last run.
  std::map<std::string, std::string> answers() const {
    std::map<std::string, std::string> found;
    std::istringstream lines(scratch.read("homes"));
    for (std::string name; std::getline(lines, name, '=');) std::getline(lines, found[name]);
    return found;
  }
};

TEST_P(FreshHomes, EveryWayOfAskingLeadsThere) {
  for (const std::string command :
       {"replay p.txt", "record --force -o a.take --duration 50ms", "test a.retap"}) {
    SCOPED_TRACE(command);
    scratch.write("a.retap", "test a\nat 0s tap pad.a\nexpect once input:pad.a\n");
    out("rm -f homes; TMPDIR=tmp SDL_VIDEODRIVER=dummy HOME=$PWD/home XDG_DATA_HOME=$PWD/home/d "
        "XDG_DOCUMENTS_DIR=$PWD/home/d XDG_DATA_DIRS=$PWD/home/.flat:/usr/share retap " +
        command + " --game " + game());
    std::map<std::string, std::string> told = answers();
    const std::string home = told["HOME"];
    EXPECT_THAT(home, HasSubstr("/tmp/retap-"));
    for (const char* way :
         {"getpwuid", "getpwnam", "getpwuid_r", "getpwnam_r", "getpwent", "getpwent_r"}) {
      EXPECT_EQ(told[way], home) << way;
    }
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                 "XDG_STATE_HOME", "XDG_DOCUMENTS_DIR"}) {
      EXPECT_THAT(told[variable], testing::StartsWith(home + '/')) << variable;
    }
    EXPECT_EQ(told["XDG_DATA_DIRS"], home + "/.flat:/usr/share");
    EXPECT_EQ(told["nobody"], getpwnam("nobody")->pw_dir);
    EXPECT_EQ(told["children"], "no");
    EXPECT_EQ(out("ls -A home tmp"), "home:\ndeep\n\ntmp:\n");
  }
}

TEST_P(FreshHomes, NoRunSeesWhatAnotherSaved) {
  EXPECT_EQ(out("retap replay p.txt --twice -q --game " + game() + " && grep fresh= homes"),
            "fresh=yes\nfresh=yes\n");
}

TEST_F(Project, AClassHasAFreshHomeForAsLongAsItRuns) {
  struct Idle : Game {};
  std::vector<std::string> saves;
  const Games games{{"idle", [&](const GameSetup& /*setup*/) {
                       const std::string save =
                           std::string(getpwuid(getuid())->pw_dir) + "/deep/save";
                       saves.push_back(read_whole_file(save));
                       std::filesystem::resize_file(save, 0);
                       return std::make_unique<Idle>();
                     }}};
  const std::string real_home = getpwuid(getuid())->pw_dir;
  const Replay replay = prepare_replay(
      {scratch.path("p.txt")}, {.game = {&kClassGame, {"idle"}},
                                .options = {.registered = &games, .home = scratch.path("home")}});
  for (int run = 0; run < 2; ++run) run_replay(replay, [](const TraceFrame& /*frame*/) {});
  EXPECT_THAT(saves, testing::ElementsAre("A", "A"));
  EXPECT_EQ(getpwuid(getuid())->pw_dir, real_home);
}

INSTANTIATE_TEST_SUITE_P(, FreshHomes,
                         testing::Values("lib:libsaver.so", "run:saver", "sdl:sdl_saver"),
                         [](const auto& way) { return way.param.substr(0, 3); });

}  // namespace
}  // namespace retap::test
