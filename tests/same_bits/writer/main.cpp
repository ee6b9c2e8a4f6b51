// Writes every play of scripts/check-same-bits to one file, and prints what same_bits_driver must
// print for it. It runs in the checkout.

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "portable/hash_play.hpp"
#include "portable/whole_file.hpp"
#include "script/parse_script.hpp"
#include "sources/script_plays.hpp"
#include "sources/synthetic_plays.hpp"
#include "workload/workload.hpp"

namespace retap::test {
namespace {

std::set<std::string> files_in(const std::string& folder, std::string_view part_of_name) {
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().find(part_of_name) != std::string::npos) {
      paths.insert(entry.path());
    }
  }
  if (paths.empty()) throw Error({folder}, fmt::format("has no file named *{}*", part_of_name));
  return paths;
}

Script melee_script(const std::string& capture) {
  return parse_script(fmt::format("bindings fixtures/melee/bindings.toml\n"
                                  "rates 60hz 144hz 30hz/polled\n"
                                  "test \"the whole capture\"\n"
                                  "at 0ms play {} map fixtures/melee/map.toml\n",
                                  capture),
                      {"melee.retap", 1});
}

void write_plays(const std::string& path) {
  ByteWriter plays;
  TraceHash all;
  const auto add = [&](const Play& play, const TraceHash& hash) {
    write_play(plays, play);
    fmt::print("{}", hash.line(play.name));
    all.add(hash);
  };
  const auto add_script = [&](const std::string& name, const Script& script) {
    for (const ScriptTest& test : script.tests) {
      add(script_play(name + ": " + test.name, test), hash_as_tested(test));
    }
  };
  const auto add_synthetic = [&](const Play& play) { add(play, hash_play(play)); };

  for (const char* folder : {"../shared/cases", "tests/core/cases"}) {
    for (const std::string& file : files_in(folder, ".retap")) add_script(file, load_script(file));
  }
  for (const std::string& file : files_in("../shared/captures/melee", "_port")) {
    add_script(file, melee_script(file));
  }
  add_synthetic(workload_play(kWorkloadLength));
  for (const char* file : {"tests/same_bits/filters.toml", "tests/bindings/everything.toml"}) {
    add_synthetic(every_control_play(file, file_bytes(file), std::chrono::seconds{30}));
  }
  fmt::print("{}", all.line("all"));

  if (!(std::ofstream(path, std::ios::binary) << plays.bytes() << std::flush)) {
    throw Error({path}, "cannot be written");
  }
}

}  // namespace
}  // namespace retap::test

int main(int argc, char** argv) try {
  if (argc != 2) throw retap::Error("usage: same_bits_writer PLAYS");
  retap::test::write_plays(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
