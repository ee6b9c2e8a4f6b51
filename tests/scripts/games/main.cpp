#include "retap/main.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "fixture_games.hpp"

namespace {

using retap::Frame;
using retap::Session;

constexpr const char* kOneButton = "[[bind]]\naction = \"hit\"\ncontrol = \"pad.a\"\n";

/// It lists no names, and gives its events no causes. It tires after two hits.
class Tally final : public retap::Game {
 public:
  [[nodiscard]] retap::GameInfo describe() const override { return {.bindings = kOneButton}; }

  void frame(Session& session, const Frame& frame) override {
    if (session.input_until(frame.time).started("hit") != retap::EventId::none) {
      hits_ < 2 ? session.event("state:hit") : session.drop("hit", "tired");
      session.value("hits", ++hits_);
    }
    session.value("mood", hits_ == 0 ? "calm" : "very cross");
    session.value("frame_ms", static_cast<double>(frame.length.count()) / 1000);
    if (frame.length > retap::Micros{30'000}) session.event("state:slow");
  }

 private:
  double hits_ = 0;
};

/// No two runs in one process are alike.
class Restless final : public retap::Game {
 public:
  void frame(Session& session, const Frame& /*frame*/) override {
    static double frames_ever = 0;
    session.value("luck", ++frames_ever);
  }
};

void print_megabyte() {
  for (int line = 0; line < 1024; ++line) std::puts(std::string(1023, 'x').c_str());
}

[[noreturn]] void hang() {
  for (;;) pause();
}

/// In frame 3 it starts a child, notes both ids in the file `pids`, and does what `set fault` says.
class Faulty final : public retap::Game {
 public:
  explicit Faulty(const retap::GameSetup& setup) : fault_(setup.settings.at("fault")) {}

  void frame(Session& session, const Frame& frame) override {
    session.value("frames", static_cast<double>(frame.index));
    if (fault_ == "chatter") print_megabyte();
    if (fault_ == "crawl") usleep(20'000);
    if (frame.index == 3) commit_fault(frame);
  }

 private:
  void commit_fault(const Frame& frame) const {
    const pid_t child = fork();
    if (child == 0) hang();
    std::ofstream("pids", std::ios::app) << getpid() << '\n' << child << '\n';
    std::puts("last words");
    if (fault_ == "crash") std::abort();
    if (fault_ == "crash_if_slow" && frame.length > retap::Micros{30'000}) std::abort();
    if (fault_ == "exit") std::exit(0);
    if (fault_ == "throw") throw std::logic_error("out of mana");
    if (fault_ == "hang") hang();
    while (fault_ == "flood") print_megabyte();
  }

  std::string fault_;
};

}  // namespace

int main(int argc, char** argv) {
  using retap::GameSetup;
  retap::Games games = fixtures::games();
  games["tally"] = [](const GameSetup& /*setup*/) { return std::make_unique<Tally>(); };
  games["restless"] = [](const GameSetup& /*setup*/) { return std::make_unique<Restless>(); };
  games["faulty"] = [](const GameSetup& setup) { return std::make_unique<Faulty>(setup); };
  return retap::main(argc, argv, games);
}
