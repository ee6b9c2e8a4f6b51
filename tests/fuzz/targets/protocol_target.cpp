#include <sstream>

#include "fuzz/targets/targets.hpp"
#include "games/kinds.hpp"
#include "games/protocol.hpp"
#include "games/run_game.hpp"
#include "retap/error.hpp"
#include "run/run.hpp"

namespace retap::fuzz {
namespace {

class NoInput final : public Feed {
 public:
  const Cue* peek() override { return nullptr; }
  void pop() override {}
  Micros default_end() override { return kRunTail; }
};

/// Says a process's lines to the real run loop, without the process.
class Transcript final : public Game {
 public:
  explicit Transcript(std::string_view bytes) : lines_(std::string(bytes)) {
    std::string hello;
    std::getline(lines_, hello);
    if (!is_hello_with_token(hello, "token")) throw RunFailure("no hello");
    info_ = GameMessage(hello).game_info();
  }

  [[nodiscard]] GameInfo describe() const override { return info_; }

  void run(Session& session) override {
    ProtocolReports reports;
    std::optional<Frame> frame;
    for (std::string line; std::getline(lines_, line);) {
      const GameMessage message(line);
      if (message.kind() == "state") {
        static_cast<void>(message.bytes("bytes"));
      } else if (message.kind() == "next") {
        if (frame) session.end_frame(Micros{message.integer("t_us", frame->time.count())});
        frame = session.begin_frame();
        if (!frame) return;
        if (message.flag("input", true)) session.input_until(frame->time);
      } else {
        reports.take(message, session);
      }
    }
  }

 private:
  std::istringstream lines_;
  GameInfo info_;
};

}  // namespace

bool read_protocol(std::string_view bytes) {
  const Games games{{"transcript", [&](const GameSetup&) -> std::unique_ptr<Game> {
                       return std::make_unique<Transcript>(bytes);
                     }}};
  RunSpec spec;
  spec.game = {&kClassGame, {"transcript"}};
  spec.options.registered = &games;
  NoInput feed;
  try {
    run_game(spec, feed, [](const TraceFrame&) {});
    return true;
  } catch (const Error&) {
    return false;
  } catch (const RunFailure&) {
    return false;
  }
}

}  // namespace retap::fuzz
