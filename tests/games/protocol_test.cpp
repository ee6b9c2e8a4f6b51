// A game in bash, which owes nothing to the C header.
#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

constexpr const char* kBashClient = R"(
dial() { exec 3<>"/dev/tcp/127.0.0.1/$RETAP_PORT"; }
tell() { printf '%s\n' "$1" >&3; }
ask() { tell "$1"; read -r answer <&3; }
hello() { ask "{\"kind\":\"hello\",\"protocol\":1,\"token\":\"$RETAP_TOKEN\"$1}"; }
next() { ask '{"kind":"next"}' && [[ $answer == *'"frame"'* ]]; }
begin() { dial; hello; next; }
finish() { while next; do :; done; }
)";

Outcome replay_into_bash(const std::string& game, const std::string& flags = "") {
  const Scratch scratch;
  scratch.write("game.sh", kBashClient + game);
  scratch.write("input.txt", "at 1ms tap pad.a");
  return scratch.shell("retap replay input.txt --run 30ms --json --game 'run:bash game.sh'" +
                       flags);
}

TEST(Protocol, ABadMessageFailsTheRunWithItsCause) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"hello there", "the line hello there: expected a JSON object"},
           {"[1]", "expected a JSON object"},
           {"{\"kind\":\"\xff\"}", "in UTF-8"},
           {"{}", R"("kind" must be a string)"},
           {R"({"kind":"dance"})", "no message of this kind"},
           {R"({"kind":"state"})", "no message of this kind"},
           {R"({"kind":"event"})", R"("name" must be a string)"},
           {R"({"kind":"event","name":"a:b","id":4})", R"("id" must be negative)"},
           {R"({"kind":"event","name":"a:b","cause":"x"})", R"("cause" must be a whole number)"},
           {R"({"kind":"value","name":"x","value":[]})", "a number or a string"},
           {R"({"kind":"pull","t_us":0.5})", R"("t_us" must be a whole number)"},
           {R"({"kind":"pull","t_us":1e300})", R"("t_us" must be a whole number)"},
           {R"({"kind":"next","input":1})", "true or false"},
           {R"({"kind":"capture","sample":3})", R"("sample" must be a sample)"},
           {R"({"kind":"capture","sample":{"control":"key.spcae"}})", "key.space"},
           {R"({"kind":"command","text":"push"})", R"(the game sent the command "push")"}}) {
    const Outcome outcome = replay_into_bash("begin; tell " + shell_word(line) + "; finish");
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(outcome.err, HasSubstr("last frame: 0"));
  }
}

TEST(Protocol, ABadExchangeFailsTheRunWithItsCause) {
  for (const auto& [game, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"echo no display; exit 4", "exited with status 4 before it connected"},
           {"dial; hello ',\"names\":3'", R"("names" must be a list of strings)"},
           {"dial; hello", "exited with status 0"},
           {R"(dial; hello; ask '{"kind":"pull","t_us":0}')", "outside a frame"},
           {"begin; head -c 2000000 /dev/zero >&3; finish", "limit of 1 MiB a line"},
           {"begin; yes '' >&3", "past a million messages"},
           {"begin; finish; exit 5", "exited with status 5 as it stopped"}}) {
    const Outcome outcome = replay_into_bash(game);
    EXPECT_EQ(outcome.status, 1) << game;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Protocol, AGameThatHangsUpOrNeverCallsTimesOut) {
  EXPECT_THAT(replay_into_bash("begin; exec 3>&-; sleep 600", " --timeout 2s").err,
              HasSubstr("closed its connection before the end of the run"));
  EXPECT_THAT(replay_into_bash("sleep 600", " --timeout 50ms").err,
              HasSubstr("did not connect within 50ms"));
}

TEST(Protocol, AnotherVersionIsBadInput) {
  const Outcome outcome = replay_into_bash("dial; hello ',\"protocol\":2'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("speaks version 2 of the protocol"));
}

TEST(Protocol, AConnectionWithoutTheTokenIsRefusedAndTheRunGoesOn) {
  const std::string refused = R"(
    dial; RETAP_TOKEN=wrong hello && exit 9
    dial; ask '{"kind":"hello","protocol":1}' && exit 9
    dial; next && exit 9
  )";
  const Outcome alone = replay_into_bash(refused + "exit 0");
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.err, HasSubstr("a connection was refused"));

  const Outcome then_right = replay_into_bash(refused + "dial; exec 4<&3; begin; finish");
  EXPECT_EQ(then_right.status, 0) << then_right.err;
  EXPECT_THAT(then_right.out, HasSubstr(R"("name":"pad.a")"));
}

TEST(Protocol, BlankLinesCarriageReturnsAndUnknownKeysArePassedOver) {
  const Outcome outcome = replay_into_bash(R"(begin
    tell $'\r'
    tell ''
    tell $' { "kind": "value", "name": "x", "value": 2, "unit": "m" }\r'
    finish)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(R"("name":"x","value":2)"));
}

}  // namespace
}  // namespace retap::test
