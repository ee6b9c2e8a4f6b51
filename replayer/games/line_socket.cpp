#include "games/line_socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>

namespace retap {
namespace {

bool should_try_again() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

bool LineSocket::read() {
  if (!socket_.is_open()) return false;
  std::array<char, 65536> bytes;
  const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  if (count == 0 || (count < 0 && !should_try_again())) socket_.close();
  if (count <= 0) return false;
  received_.erase(0, start_);
  searched_ -= std::exchange(start_, 0);
  received_.append(bytes.data(), static_cast<std::size_t>(count));
  return true;
}

std::optional<std::string_view> LineSocket::next_line() {
  const std::size_t end = received_.find('\n', searched_);
  if (end == std::string::npos) {
    searched_ = received_.size();
    return std::nullopt;
  }
  const std::string_view line = std::string_view(received_).substr(start_, end - start_);
  searched_ = start_ = end + 1;
  return line;
}

void LineSocket::send_some(std::string_view& bytes) {
  const ssize_t count = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count >= 0) {
    bytes.remove_prefix(static_cast<std::size_t>(count));
  } else if (!should_try_again()) {
    bytes = {};
  }
}

LoopbackListener::LoopbackListener() {
  const std::string what = "open a loopback socket for the game";
  socket_ =
      Descriptor(or_cannot(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), what));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  or_cannot(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size), what);
  or_cannot(listen(socket_.get(), SOMAXCONN), what);
  or_cannot(getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size), what);
  port_ = ntohs(address.sin_port);
}

std::optional<LineSocket> LoopbackListener::accept() {
  Descriptor peer(accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!peer.is_open()) return std::nullopt;
  const int on = 1;
  setsockopt(peer.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // Closing with a reset frees the port at once. A sweep would otherwise use up every port.
  const linger reset{.l_onoff = 1, .l_linger = 0};
  setsockopt(peer.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  return LineSocket(std::move(peer));
}

}  // namespace retap
