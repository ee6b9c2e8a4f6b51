#pragma once

#include <string>
#include <string_view>

namespace retap::test {

/// A folder that holds W as the evemu log `w.evemu`, and is removed afterwards.
class WorkloadFiles {
 public:
  /// Each report is put off by up to `jitter_us`, as a real device's is.
  explicit WorkloadFiles(int jitter_us = 0);
  WorkloadFiles(const WorkloadFiles&) = delete;
  WorkloadFiles& operator=(const WorkloadFiles&) = delete;
  ~WorkloadFiles();

  [[nodiscard]] std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view text) const;

  /// Makes `w.take` from the log.
  void import() const;

 private:
  std::string folder_;
};

}  // namespace retap::test
