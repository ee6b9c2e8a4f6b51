#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

TEST(Layers, AnIncludeFromBelowACircleAndASystemHeaderAreRefused) {
  const Scratch scratch;
  for (const char* file : {"core/a/a.hpp", "recorder/take/take.hpp", "cli/support/flags.hpp"})
    scratch.write(file, "");
  scratch.write("recorder/text/text.hpp", "#include \"take/take.hpp\"\n");
  scratch.write("recorder/base/file.cpp", "#include <unistd.h>\n");
  const auto check_with = [&](const std::string& header) {
    scratch.write("recorder/take/take.cpp", "#include " + header + '\n');
    return scratch.shell("mkdir -p replayer; " + shell_word(source_path("scripts/check-layers")) +
                         " .");
  };
  EXPECT_EQ(check_with("\"a/a.hpp\"").status, 0);
  EXPECT_THAT(check_with("\"text/text.hpp\"").err, HasSubstr("circle"));
  EXPECT_THAT(check_with("<unistd.h>").err, HasSubstr("take.cpp:1: <unistd.h> belongs in"));
  scratch.write("replayer/run/run.hpp", "");
  const Outcome from_below = check_with("\"run/run.hpp\"");
  EXPECT_THAT(from_below.err, HasSubstr("recorder must not include run/run.hpp"));
  EXPECT_EQ(from_below.status, 1);
}

}  // namespace
}  // namespace retap::test
