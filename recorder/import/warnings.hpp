#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "model/record.hpp"
#include "retap/error.hpp"

namespace retap::inline recorder {

/// Tells the user of the first few cases of each topic, and counts the rest.
class ImportWarnings {
 public:
  explicit ImportWarnings(Warn warn) : warn_(std::move(warn)) {}

  /// `topic` is a plural for the count, such as "skipped lines", and must outlive this.
  void add(std::string_view topic, const Place& place, const std::string& what);

  /// Gives the counts of the topics that had more.
  void finish(const std::string& file);

 private:
  Warn warn_;
  std::map<std::string_view, std::int64_t> counts_;
};

/// The start of a user's text, in quotes and fit for a terminal.
std::string excerpt(std::string_view text);

}  // namespace retap::inline recorder
