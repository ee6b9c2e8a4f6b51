#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "run/run.hpp"

// Reads a running game's variables and calls, by its debug information:
//
//   probe ─▶ expression ─▶ lookup, objects, call sites ─▶ steps ─┬─▶ run here, at the end of a
//   frame
//                              (once for all runs)               └─▶ run in the game, at a
//                              breakpoint
//
// All of it throws `Error`, at the probe's line.

namespace retap::inline probes {

class ProbeReader {
 public:
  virtual ~ProbeReader() = default;

  /// For a game in another process, in this order. `follow` may be called again for a copy of it.
  [[nodiscard]] virtual std::map<std::string, std::string> environment() const = 0;
  virtual void follow(int process) = 0;
  virtual void prepare_copy() = 0;

  /// Before the first frame: looks the probes up, and sets the breakpoints.
  virtual void start(RunSession& session) = 0;

  /// As a frame ends. Once the game has exited, only its calls are left to report.
  virtual void report(RunSession& session) = 0;
  virtual void report_calls(RunSession& session) = 0;

  /// As the run ends: throws for a name that was in no library that the game loaded either.
  virtual void finish() const = 0;
};

/// These give null if there are no probes. `live`: a person plays, and must hear of a doubt at
/// once.
std::unique_ptr<ProbeReader> probe_process(const std::vector<Probe>& probes,
                                           const GameOptions& options, bool live);
/// `code` is any address of the library's code in this process.
std::unique_ptr<ProbeReader> probe_library(const std::vector<Probe>& probes,
                                           const GameOptions& options, bool live,
                                           const std::string& path, const void* code);

/// Calls `play` between `start` and `finish`, unless `probes` is null.
void run_probed(ProbeReader* probes, RunSession& session, const std::function<void()>& play);

/// Reads a file's debug information now, so that no worker need read it again.
void read_debug_information(const std::string& path);

}  // namespace retap::inline probes
