// Both ends of version 1 of the protocol.
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <deque>

#include "base/process/descriptor.hpp"
#include "compat/frozen.hpp"
#include "support/process.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

/// Runs the exchange's `$` line, whose game says the `>` lines, and compares retap's with the `<`.
Outcome recite(const std::string& exchange) {
  const Frozen frozen;
  const auto lines = [&](const char* mark) {
    return "<(sed -n 's/^[" + std::string(mark) + "] //p' " + exchange + ")";
  };
  Outcome outcome = frozen.shell("bash " + lines("$"));
  EXPECT_EQ(
      frozen.printed_by("jq -ncf has_all.jq --slurpfile heard heard.jsonl --slurpfile wanted " +
                        lines("<")),
      "");
  // The C header reads no other spelling.
  EXPECT_EQ(frozen.shell(R"(sed -E 's/"([^"\\]|\\.)*"//g' heard.jsonl | grep "[[:space:]]")").out,
            "");
  return outcome;
}

TEST(FrozenProtocol, AReplayHasTheSameExchange) {
  const Outcome outcome = recite("replay.exchange");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("1 passed"));
}

TEST(FrozenProtocol, ARecordingHasTheSameExchange) {
  const Outcome outcome = recite("record.exchange");
  EXPECT_EQ(outcome.out, "[1,1,\"here\",\"synthetic 1\"]\n") << outcome.err;
}

TEST(FrozenProtocol, ACheckpointHasTheSameExchange) {
  const Outcome outcome = recite("restore.exchange");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("refused to run: too old"));
}

/// Stands in for retap on a port of its own.
class MockRetap {
 public:
  MockRetap() {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    if (bind(listener_.get(), address, size) != 0 || listen(listener_.get(), 1) != 0 ||
        getsockname(listener_.get(), address, &size) != 0) {
      throw std::runtime_error("cannot listen");
    }
  }

  [[nodiscard]] std::string port() const { return std::to_string(ntohs(address_.sin_port)); }

  /// Gives each answer once the game has said the kind of message before it. Returns all it said.
  std::string serve(std::deque<std::pair<std::string, std::string>> answers) {
    pollfd caller{.fd = listener_.get(), .events = POLLIN};
    if (poll(&caller, 1, 60'000) != 1) return "the game did not connect";
    const Descriptor game(accept(listener_.get(), nullptr, nullptr));
    std::string said;
    std::size_t line = 0;
    for (char letter = 0; !answers.empty() && recv(game.get(), &letter, 1, 0) == 1;) {
      said += letter;
      if (letter != '\n') continue;
      if (said.find(R"({"kind":")" + answers.front().first, line) == line) {
        const std::string answer = answers.front().second + '\n';
        send(game.get(), answer.data(), answer.size(), MSG_NOSIGNAL);
        answers.pop_front();
      }
      line = said.size();
    }
    return said;
  }

 private:
  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{};
};

// Games keep their copy of the header, and will meet later versions of retap with it.
TEST(FrozenProtocol, TheCHeaderSkipsKeysThatItDoesNotKnow) {
  const std::string more = R"("new":{"kind":"stop","seed":[9,"]}\"",null,{}]},"newer":null,)";
  const Frozen frozen;
  MockRetap retap;
  Process game(frozen, "env RETAP_TOKEN=t RETAP_PORT=" + retap.port() + " ./walker");
  const std::string said = retap.serve(
      {{"hello", "{" + more + R"("kind":"setup","protocol":1,"seed":5,"settings":{}})"},
       {"command", "{" + more + R"("kind":"result","ok":true})"},
       {"next", R"({"kind":"frame",)" + more + R"("frame":0,"t_us":0,"length_us":0})"},
       {"pull", "{" + more + R"("kind":"input","actions":[{)" + more +
                    R"("kind":"start","name":"jump","control":"pad.a","event":2}],"samples":[{)" +
                    more + R"("kind":"plug","device":"pad","name":"A pad"}],"values":{"walk":1}})"},
       {"output", R"({"kind":"result","ok":true})"},
       {"next", R"({"kind":"stop","why":"done"})"}});
  EXPECT_THAT(said, HasSubstr(R"("name":"seed","value":5.0)"));
  EXPECT_THAT(said, HasSubstr(R"("value":"plug pad  0.00 0")"));
  EXPECT_THAT(said, HasSubstr(R"("name":"state:jumping")"));
  EXPECT_THAT(said, HasSubstr(R"("name":"x","value":1.0)"));
  EXPECT_EQ(game.wait().status, 0);
}

}  // namespace
}  // namespace retap::test
