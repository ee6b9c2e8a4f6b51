// Each target's folder in `corpus` holds its seeds, and whatever once made it fail. A name ends in
// `.refused` if that is the right answer to the file.
#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets/targets.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

TEST(FuzzCorpus, EachFileIsReadOrRefused) {
  for (const auto& [name, read] : fuzz::kTargets) {
    const std::string folder = source_path("tests/fuzz/corpus/" + std::string(name));
    EXPECT_FALSE(std::filesystem::is_empty(folder));
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::filesystem::path& file = entry.path();
      SCOPED_TRACE(file);
      EXPECT_NO_THROW(EXPECT_EQ(read(read_whole_file(file)), file.extension() != ".refused"));
    }
  }
}

}  // namespace
}  // namespace retap::test
