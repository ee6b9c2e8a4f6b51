#include "docs/run_examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

#include "retap/bindings_file.hpp"
#include "retap/error.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

namespace fs = std::filesystem;

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// A command of a console block, and what the page says that it does.
struct ShownCommand {
  std::string text;
  int line = 0;
  std::vector<std::string> output{};
  int status = 0;
};

std::vector<ShownCommand> commands_of(const Block& block) {
  std::vector<ShownCommand> commands;
  const std::vector<std::string> lines = lines_of(block.text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] == "$ echo $?") {
      commands.at(commands.size() - 1).status = std::stoi(lines.at(++i));
    } else if (lines[i].starts_with("$ ")) {
      commands.push_back({lines[i].substr(2), block.line + 1 + static_cast<int>(i)});
    } else {
      commands.at(commands.size() - 1).output.push_back(lines[i]);
    }
  }
  return commands;
}

/// The first of the shown lines that the output lacks, or has only out of order.
std::optional<std::string> first_missing(const std::vector<std::string>& shown,
                                         const std::string& output) {
  constexpr std::string_view kAnything = "…";
  std::size_t at = 0;
  for (const std::string& line : shown) {
    for (std::size_t from = 0; from < line.size();) {
      const std::size_t to = std::min(line.find(kAnything, from), line.size());
      at = output.find(line.substr(from, to - from), at);
      if (at == std::string::npos) return line;
      at += to - from;
      from = to + kAnything.size();
    }
  }
  return std::nullopt;
}

/// The reader's terminal.
class Terminal {
 public:
  Terminal() {
    // The examples write beside the fixtures and into build/, so neither is the real folder.
    fs::copy(source_path("fixtures"), files_.path("fixtures"), fs::copy_options::recursive);
    fs::create_directory(files_.path("build"));
    fs::create_directory_symlink(build_path("fixtures"), files_.path("build/fixtures"));
    for (const char* folder : {"replayer", "tests"}) {
      fs::create_directory_symlink(source_path(folder), files_.path(folder));
    }
    own_.write("folder", files_.path());
  }

  void save(const std::string& name, const std::string& text) const {
    files_.write(fs::relative(own_.read("folder"), files_.path()) / name, text);
  }

  /// Standard error is part of `out`.
  Outcome run(const std::string& command) {
    if (command.starts_with("cmake ") && !own_.has("prefix")) {
      Outcome installed =
          own_.shell("cmake --install " + shell_word(build_path("")) + " --prefix prefix 2>&1");
      if (installed.status != 0) return installed;
    }
    return files_.shell(fmt::format(
        "set -o pipefail; {}; cd \"$(<{folder})\"; {{ {}\n}} 2>&1; status=$?; "
        "echo -n \"$PWD\" >{folder}; exit $status",
        environment(command), command, fmt::arg("folder", shell_word(own_.path("folder")))));
  }

 private:
  std::string environment(const std::string& command) {
    std::string line = fmt::format(
        "unset DISPLAY WAYLAND_DISPLAY; export GIT_CONFIG_GLOBAL=/dev/null CPATH={} "
        "CMAKE_PREFIX_PATH={} CXX={} CXXFLAGS={}",
        shell_word(source_path("replayer/integrations/c/include")), shell_word(own_.path("prefix")),
        shell_word(RETAP_CXX), shell_word(RETAP_CXX_FLAGS));
    // No other command gets a display, since the manual says that none needs one.
    if (contains(command, "retap record") || contains(command, "retap devices")) {
      if (!display_) display_.emplace();
      line += " DISPLAY=" + display_->display();
    }
    return line;
  }

  Scratch files_;
  Scratch own_;  ///< the current folder's name, and retap's installation
  std::optional<Xvfb> display_;
};

class PageRun {
 public:
  explicit PageRun(const Page& page) : page_(page) {}

  ExampleResults run() {
    for (const Block& block : page_.blocks) run_block(block);
    if (results_.ran == 0) fail(1, "nothing on this page was run");
    return results_;
  }

 private:
  void run_block(const Block& block) {
    if (!block.file_name().empty()) {
      save(block);
    } else if (block.language == "retap") {
      terminal_.save("example.retap", block.text);
      run_command({"retap test example.retap", block.line});
    } else if (block.language == "toml") {
      load_as_bindings(block);
    } else if (block.language == "console") {
      for (const ShownCommand& command : commands_of(block)) run_command(command);
    } else if (block.language == "sh") {
      for (const std::string& line : lines_of(block.text)) check_flags(line, block.line);
    } else if (block.language != "text") {
      fail(block.line, "nothing runs this block; start it with a `file: NAME` comment, and use it");
    }
  }

  void save(const Block& block) {
    const std::string name = block.file_name();
    terminal_.save(name, block.text);
    // cmake reads its file unasked, and a folder of scripts stands for each script in it.
    const std::string mention =
        name == "CMakeLists.txt" ? "$ cmake " : name.substr(0, name.find('/'));
    const bool used = std::ranges::any_of(page_.blocks, [&](const Block& other) {
      const bool is_run = other.language != "sh" && other.language != "text";
      return is_run && other.file_name() != name && contains(other.text, mention);
    });
    if (!used) fail(block.line, "no example uses " + name);
  }

  void load_as_bindings(const Block& block) {
    ++results_.ran;
    try {
      parse_bindings(block.text, "example.toml");
    } catch (const Error& error) {
      fail(block.line, error.what());
    }
  }

  void run_command(const ShownCommand& command) {
    ++results_.ran;
    const Outcome outcome = terminal_.run(command.text);
    if (outcome.status != command.status) {
      fail(command.line, fmt::format("`{}` exited with {}, not {}:\n{}", command.text,
                                     outcome.status, command.status, outcome.out));
    } else if (const auto missing = first_missing(command.output, outcome.out)) {
      fail(command.line,
           fmt::format("`{}` did not print \"{}\":\n{}", command.text, *missing, outcome.out));
    }
  }

  void check_flags(const std::string& line, int number) {
    const std::size_t start = line.find("retap ");
    if (start == std::string::npos) return;
    std::istringstream words(line.substr(start));
    std::string command;
    words >> command >> command;
    const std::string help = Scratch().retap({command, "--help"}).out;
    for (std::string word; words >> word && word != "--" && word != "#";) {
      if (word.starts_with("--") && !contains(help, word + ' ') && !contains(help, word + ',')) {
        fail(number, fmt::format("retap {} has no {}", command, word));
      }
    }
  }

  void fail(int line, const std::string& text) {
    results_.problems.push_back(fmt::format("{}: {}", line, text));
  }

  const Page& page_;
  Terminal terminal_;
  ExampleResults results_;
};

}  // namespace

ExampleResults run_examples(const Page& page) { return PageRun(page).run(); }

}  // namespace retap::test
