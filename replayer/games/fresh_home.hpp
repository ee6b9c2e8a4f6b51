#pragma once

#include <map>
#include <optional>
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

/// A fresh home folder for this very process, which gets its own back at the end.
class BorrowedHome {
 public:
  explicit BorrowedHome(const std::string& pattern);
  BorrowedHome(const BorrowedHome&) = delete;
  BorrowedHome& operator=(const BorrowedHome&) = delete;
  ~BorrowedHome();

 private:
  FreshHome home_;
  std::map<std::string, std::optional<std::string>> replaced_;
};

}  // namespace retap
