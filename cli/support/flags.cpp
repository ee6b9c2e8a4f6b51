#include "support/flags.hpp"

#include <CLI/CLI.hpp>

namespace retap::inline cli {

void Flags::required(const std::string& name, std::string& target, const std::string& help) {
  command_->add_option(name, target, help)->required()->type_name("");
}

void Flags::required(const std::string& name, std::vector<std::string>& target,
                     const std::string& help) {
  command_->add_option(name, target, help)->required()->type_name("");
}

void Flags::option(const std::string& name, const std::string& type, std::string& target,
                   const std::string& help) {
  command_->add_option(name, target, help)->type_name(type);
}

void Flags::option(const std::string& name, const std::string& type,
                   std::optional<std::string>& target, const std::string& help) {
  command_
      ->add_option_function<std::string>(
          name, [&target](const std::string& text) { target = text; }, help)
      ->type_name(type)
      ->expected(0, 1);
}

void Flags::repeated(const std::string& name, const std::string& type,
                     std::vector<std::string>& target, const std::string& help) {
  command_
      ->add_option_function<std::string>(
          name, [&target](const std::string& value) { target.push_back(value); }, help)
      ->type_name(type)
      ->trigger_on_parse();
}

void Flags::list(const std::string& name, const std::string& type, std::vector<std::string>& target,
                 const std::string& help) {
  command_->add_option(name, target, help)->type_name(type);
}

void Flags::number(const std::string& name, int& target, int lowest, int highest,
                   const std::string& help) {
  command_->add_option(name, target, help)
      ->type_name("N")
      ->check(CLI::Range(lowest, highest).description(""));
}

void Flags::time(const std::string& name, std::optional<Micros>& target, const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    target = parse_time(text);
    if (!target) {
      throw CLI::ValidationError(name, '"' + text + "\" is no time; write 250ms, 1.5s or 7:12.5");
    }
  };
  command_->add_option_function<std::string>(name, read, help)->type_name("TIME");
}

void Flags::span(const std::string& name, std::optional<Micros>& target, const std::string& help) {
  time(name, target, help);
  command_->get_option(name)->check([](const std::string& text) {
    return parse_time(text) == Micros{0} ? "must be longer than 0s" : "";
  });
}

void Flags::flag(const std::string& name, bool& target, const std::string& help) {
  command_->add_flag(name, target, help);
}

std::vector<std::string> long_flags_of(const Subcommand& command) {
  CLI::App parser;
  Flags flags(parser);
  const CommandBody keeps_targets_alive = command.declare(flags);
  std::vector<std::string> names;
  for (const CLI::Option* option : parser.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

}  // namespace retap::inline cli
