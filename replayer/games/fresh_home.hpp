#pragma once

#include <map>
#include <string>

namespace retap {

/// A temporary home folder, so that no run sees what another one saved.
class FreshHome {
 public:
  /// Starts as a copy of the folder `pattern`, unless that is empty. Throws `Error`.
  explicit FreshHome(const std::string& pattern);
  FreshHome(const FreshHome&) = delete;
  FreshHome& operator=(const FreshHome&) = delete;
  ~FreshHome() { remove(); }

  /// The variables that lead a process there.
  [[nodiscard]] std::map<std::string, std::string> environment() const;

  void remove() const;

 private:
  std::string path_;
};

}  // namespace retap
