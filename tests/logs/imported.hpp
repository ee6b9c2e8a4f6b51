#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "model/record.hpp"
#include "retap/sample.hpp"

namespace retap::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// All of a log. Its messages call it `log`, and its map `map.toml`.
struct Imported {
  TakeHeader header;
  std::vector<Record> records;
  std::vector<Sample> samples;
  std::vector<std::string> warnings;
  Micros end_time{};
  std::optional<Micros> first_time;

  /// What the core is given, such as `10ms pad.a 1`.
  [[nodiscard]] std::vector<std::string> story() const;
  [[nodiscard]] std::vector<std::string> devices() const;
};

Imported import_file(const std::string& path, const std::string& map = "");
Imported import_text(const std::string& log, const std::string& map = "");

/// The error's message; empty if there is none.
std::string import_error(const std::string& log, const std::string& map = "");

std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace retap::test
