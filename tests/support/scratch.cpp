#include "support/scratch.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/places.hpp"

namespace retap::test {

Scratch::Scratch() : root_(std::filesystem::temp_directory_path() / "retap-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  std::filesystem::create_directory(root_ + "/files");
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::path(const std::string& name) const { return root_ + "/files/" + name; }

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return read_whole_file(path(name)); }

bool Scratch::has(const std::string& name) const { return std::filesystem::exists(path(name)); }

Outcome Scratch::shell(const std::string& line) const {
  const std::string out = root_ + "/out";
  const std::string err = root_ + "/err";
  const int status =
      std::system(("cd " + shell_word(path()) + " && PATH=" + shell_word(build_path("")) +
                   ":\"$PATH\" bash -c " + shell_word(line) + " </dev/null >" + shell_word(out) +
                   " 2>" + shell_word(err))
                      .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_whole_file(out),
          read_whole_file(err)};
}

Outcome Scratch::retap(const std::vector<std::string>& arguments) const {
  std::string line = "retap";
  for (const std::string& argument : arguments) line += " " + shell_word(argument);
  return shell(line);
}

std::string read_whole_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace retap::test
