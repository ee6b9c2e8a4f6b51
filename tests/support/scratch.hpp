#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace retap::test {

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

/// A fresh folder that is removed at the end of the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name = ".") const;

  /// Makes folders as needed, and returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;

  /// Runs a line of bash in this folder, with the built `retap` first on the PATH.
  Outcome shell(const std::string& line) const;
  Outcome retap(const std::vector<std::string>& arguments) const;

 private:
  std::string root_;
};

std::string read_whole_file(const std::string& path);

/// In single quotes, for `Scratch::shell`.
std::string shell_word(std::string_view text);

}  // namespace retap::test
