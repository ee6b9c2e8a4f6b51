#pragma once

#include <string>
#include <string_view>

namespace retap::preload {

/// Lines over a loopback connection. A broken connection ends the process.
class LineSocket {
 public:
  void connect(int port);

  void send(std::string_view line) const;

  /// For a short line, with its line end, that may go unheard.
  void try_send(std::string_view line) const;

  /// `idle`, if not null, is called about every millisecond until the line has come.
  std::string receive(void (*idle)());

 private:
  int descriptor_ = -1;
  std::string incoming_;
};

}  // namespace retap::preload
