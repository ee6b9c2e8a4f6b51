#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "live/evdev/node.hpp"

namespace retap {

using Nodes = std::vector<std::unique_ptr<EvdevNode>>;

/// Opens the nodes in `/dev/input` as they appear.
class NodeFinder {
 public:
  /// Those that are new since the last call, or whose permissions are. They come by number, but
  /// motion sensors last, so that they find their pads.
  Nodes open_new();

  /// Makes `open_new` offer this node again.
  void forget(const std::string& path) { seen_.erase(path); }

  /// Names the nodes that we have been denied for `patience` or longer, each only once, and says
  /// how to get permission. Empty if there are none.
  std::string explain_denied(Micros patience = {});

 private:
  struct Seen {
    std::string version;
    Micros denied_since = kNever;
  };

  std::map<std::string, Seen> seen_;
};

}  // namespace retap
