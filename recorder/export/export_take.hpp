#pragma once

#include "export/exporter.hpp"
#include "import/open_input.hpp"

namespace retap {

struct ExportOptions {
  std::string format = "text";  ///< text, csv, jsonl or evemu
  std::string device{};         ///< for evemu; if empty, the one with the most samples
  OpenOptions open{};
};

/// Returns what the format leaves out. Throws `Error`.
std::vector<std::string> export_take(const std::string& path, const ExportOptions& options,
                                     Emit emit);

}  // namespace retap
