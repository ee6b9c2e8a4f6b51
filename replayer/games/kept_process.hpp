#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "games/descriptor.hpp"
#include "games/fresh_home.hpp"
#include "games/process_end.hpp"

namespace retap {

struct Launch {
  std::vector<std::string> words;                  ///< the program and its arguments
  std::string directory;                           ///< empty for the current one
  std::map<std::string, std::string> environment;  ///< on top of our own
  std::string home;                                ///< copied to make its home folder
  /// A tool keeps the user's home, and gets the fresh folder for its temporary files.
  bool is_game = true;
};

/// A process that cannot outlive us. A keeper stands between the two, and holds a line to this
/// object. When the line drops, as it does even if retap is killed, the keeper kills the process
/// and all that it started, and removes its home folder.
class KeptProcess {
 public:
  /// Throws `Error`.
  explicit KeptProcess(const Launch& launch);
  KeptProcess(const KeptProcess&) = delete;
  KeptProcess& operator=(const KeptProcess&) = delete;
  ~KeptProcess();

  /// Both of its output streams, to be read without blocking.
  Descriptor take_output() { return std::move(output_); }

  /// Whether the process itself has a socket open. A start script leaves that to its child.
  [[nodiscard]] bool holds_socket() const;

  /// Becomes readable when the process ends.
  [[nodiscard]] int end_descriptor() const { return line_.get(); }

  /// Waits for that. Throws `Error` if the program could not be started.
  ProcessEnd read_end();

 private:
  Launch launch_;
  FreshHome home_;
  Descriptor line_;
  Descriptor output_;
  pid_t keeper_ = -1;
};

}  // namespace retap
