#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "retap/time.hpp"

namespace retap::inline base {

// This process, its environment and its terminal.

/// The clock that the kernel stamps input with, too.
Micros monotonic_now();

std::filesystem::path this_program();

std::optional<std::string> get_variable(const std::string& name);
/// With no value, removes it.
void set_variable(const std::string& name, const std::optional<std::string>& value);

bool standard_error_is_terminal();

/// Removes from `text` what standard error takes without waiting; all of it, if that is closed.
void print_error_without_waiting(std::string& text);

}  // namespace retap::inline base
