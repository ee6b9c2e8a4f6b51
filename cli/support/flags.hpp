#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "retap/game.hpp"
#include "retap/time.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

namespace retap::inline cli {

/// One subcommand's flags. It keeps CLI11, which is slow to compile, out of the commands' files.
/// A name without dashes is positional.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(&command) {}

  void required(const std::string& name, std::string& target, const std::string& help);
  void required(const std::string& name, std::vector<std::string>& target, const std::string& help);

  /// `type` is the word that help shows for the value, such as `FILE`.
  void option(const std::string& name, const std::string& type, std::string& target,
              const std::string& help);
  /// For one whose value may be empty, or left out.
  void option(const std::string& name, const std::string& type, std::optional<std::string>& target,
              const std::string& help);
  /// Takes one value each time that it is given.
  void repeated(const std::string& name, const std::string& type, std::vector<std::string>& target,
                const std::string& help);
  /// Takes all the values that follow it.
  void list(const std::string& name, const std::string& type, std::vector<std::string>& target,
            const std::string& help);
  void number(const std::string& name, int& target, int lowest, int highest,
              const std::string& help);
  void time(const std::string& name, std::optional<Micros>& target, const std::string& help);
  /// As `time`, and refuses 0.
  void span(const std::string& name, std::optional<Micros>& target, const std::string& help);
  void flag(const std::string& name, bool& target, const std::string& help);

 private:
  CLI::App* command_;
};

enum ExitStatus : int { kFine = 0, kFailed = 1, kBadInput = 2 };

/// What a command is given besides its flags.
struct Invocation {
  std::string program;  ///< as the user typed it, for commands to rerun
  const Games* games = nullptr;
  std::vector<std::string> after_dashes;  ///< the words after `--`: an SDL game's command
};

using CommandBody = std::function<ExitStatus(const Invocation&)>;

struct Subcommand {
  const char* name;
  const char* summary;
  const char* example;
  /// Declares the flags, and returns what to do once they are parsed.
  CommandBody (*declare)(Flags& flags);
  bool takes_game = false;  ///< whether words may follow `--`
};

/// `--game`, `--help` and the like.
std::vector<std::string> long_flags_of(const Subcommand& command);

}  // namespace retap::inline cli
