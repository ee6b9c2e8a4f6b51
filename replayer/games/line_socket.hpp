#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "games/descriptor.hpp"

namespace retap {

/// A connection that carries lines, and never blocks.
class LineSocket {
 public:
  LineSocket() = default;
  explicit LineSocket(Descriptor socket) : socket_(std::move(socket)) {}

  /// -1 once the other side has closed.
  [[nodiscard]] int descriptor() const { return socket_.get(); }

  /// Takes in some of what has arrived, and returns whether there was any.
  bool read();

  /// The next whole line among that, valid until the next `read`.
  std::optional<std::string_view> next_line();

  /// How much has been read that `next_line` has not given.
  [[nodiscard]] std::size_t unfinished() const { return received_.size() - start_; }

  /// Removes from `bytes` what could be sent: all of it, if nobody is listening any more.
  void send_some(std::string_view& bytes);

 private:
  Descriptor socket_;
  std::string received_;
  std::size_t start_ = 0;     ///< of the next line
  std::size_t searched_ = 0;  ///< there is no line end from `start_` to here
};

/// A port of the system's choosing, on the loopback address.
class LoopbackListener {
 public:
  /// Throws `Error`.
  LoopbackListener();

  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] std::uint16_t port() const { return port_; }

  std::optional<LineSocket> accept();
  void close() { socket_.close(); }

 private:
  Descriptor socket_;
  std::uint16_t port_ = 0;
};

}  // namespace retap
