#include "link/socket.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

namespace retap::preload {
namespace {

[[noreturn]] void lose_connection() {
  std::fputs("retap's library has no connection to retap\n", stderr);
  _exit(1);
}

}  // namespace

void LineSocket::connect(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  descriptor_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (::connect(descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    lose_connection();
  }
  const int on = 1;
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

void LineSocket::send(std::string_view line) const {
  std::string outgoing = std::string(line) + '\n';
  while (!outgoing.empty()) {
    const ssize_t sent = ::send(descriptor_, outgoing.data(), outgoing.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      outgoing.erase(0, sent);
    } else if (errno != EINTR) {
      lose_connection();
    }
  }
}

void LineSocket::try_send(std::string_view line) const {
  ::send(descriptor_, line.data(), line.size(), MSG_NOSIGNAL);
}

std::string LineSocket::receive(void (*idle)()) {
  while (incoming_.find('\n') == std::string::npos) {
    pollfd readable{descriptor_, POLLIN, 0};
    while (idle != nullptr && poll(&readable, 1, 1) == 0) {
      idle();
    }
    std::array<char, 16384> block;
    const ssize_t count = recv(descriptor_, block.data(), block.size(), 0);
    if (count > 0) {
      incoming_.append(block.data(), count);
    } else if (count == 0 || errno != EINTR) {
      lose_connection();
    }
  }
  std::string line = incoming_.substr(0, incoming_.find('\n'));
  incoming_.erase(0, line.size() + 1);
  return line;
}

}  // namespace retap::preload
