#include "games/game_channel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "run/run_failure.hpp"

namespace retap {
namespace {

/// Connections that have not yet sent their first line. Past this many, the oldest is closed.
constexpr std::size_t kMaxCallers = 64;

std::string new_token() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Launch with_address(Launch launch, std::uint16_t port, const std::string& token) {
  launch.environment["RETAP_PORT"] = std::to_string(port);
  launch.environment["RETAP_TOKEN"] = token;
  return launch;
}

}  // namespace

GameChannel::GameChannel(Launch launch)
    : token_(new_token()),
      process_(with_address(std::move(launch), listener_.port(), token_)),
      output_(process_.take_output()) {}

void GameChannel::allow(Micros time) { deadline_ = std::chrono::steady_clock::now() + time; }

void GameChannel::wait(std::vector<pollfd> watched) {
  using std::chrono::milliseconds;
  const auto left = std::chrono::ceil<milliseconds>(deadline_ - std::chrono::steady_clock::now());
  if (left <= milliseconds{0}) throw OutOfTime{};
  const std::size_t output = watched.size();
  watched.push_back({output_.descriptor(), POLLIN, 0});
  watched.push_back({end_ ? -1 : process_.end_descriptor(), POLLIN, 0});
  poll(watched.data(), watched.size(),
       static_cast<int>(std::min<milliseconds>(left, std::chrono::hours{1}).count()));
  if (watched.back().revents != 0) end_ = process_.read_end();
  if (watched[output].revents != 0 || end_) output_.read();
}

bool GameChannel::admit_one(std::list<LineSocket>& callers,
                            const std::function<bool(std::string_view)>& admits) {
  for (auto caller = callers.begin(); caller != callers.end();) {
    caller->read();
    const std::optional<std::string_view> line = caller->next_line();
    if (line && admits(*line)) {
      socket_ = std::move(*caller);
      return true;
    }
    const bool refuse = line || caller->descriptor() < 0 ||
                        caller->unfinished() > kMaxMessageBytes || callers.size() > kMaxCallers;
    refused_ += refuse ? 1 : 0;
    caller = refuse ? callers.erase(caller) : std::next(caller);
  }
  return false;
}

bool GameChannel::accept(const std::function<bool(std::string_view)>& admits) {
  std::list<LineSocket> callers;
  while (!end_) {
    std::vector<pollfd> watched{{listener_.descriptor(), POLLIN, 0}};
    for (const LineSocket& caller : callers) watched.push_back({caller.descriptor(), POLLIN, 0});
    wait(std::move(watched));
    if (std::optional<LineSocket> caller = listener_.accept()) {
      callers.push_back(std::move(*caller));
    }
    if (admit_one(callers, admits)) {
      listener_.close();
      return true;
    }
  }
  return false;
}

std::optional<std::string_view> GameChannel::receive(std::size_t limit) {
  while (true) {
    const std::optional<std::string_view> line = socket_.next_line();
    if ((line ? line->size() : socket_.unfinished()) > limit) {
      throw RunFailure(
          fmt::format("the game sent a line past the limit of {} MiB a line", limit >> 20));
    }
    if (line) return line;
    if (socket_.descriptor() < 0) return std::nullopt;
    if (!end_) wait({{socket_.descriptor(), POLLIN, 0}});
    if (!socket_.read() && end_) return std::nullopt;
  }
}

void GameChannel::send(std::string_view line) {
  for (socket_.send_some(line); !line.empty() && !end_; socket_.send_some(line)) {
    wait({{socket_.descriptor(), POLLOUT, 0}});
  }
}

ProcessEnd GameChannel::wait_for_end() {
  while (!end_) {
    wait({{socket_.descriptor(), POLLIN, 0}});
    // What it still says is dropped, so that it does not block on the way out.
    socket_.read();
    while (socket_.next_line()) continue;
    if (socket_.unfinished() > kMaxMessageBytes) socket_ = {};
  }
  return *end_;
}

}  // namespace retap
