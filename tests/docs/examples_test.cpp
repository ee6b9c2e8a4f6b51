// Runs the fenced examples of the README and of each page in docs/, a page at a time in one folder:
//   a first line `# file: NAME`   is saved under that name, whatever the block's language
//   (or `// file: NAME`)
//   ```retap                      is a script that must pass
//   ```toml                       is bindings that must load
//   ```console                    has commands after `$ `; the lines under each must be in its
//   output
#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

#include "retap/bindings_file.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string language;
  std::string text;
  int line = 0;

  [[nodiscard]] std::string file_name() const {
    const std::string_view label = text.starts_with("//") ? "// file: " : "# file: ";
    return text.starts_with(label) ? text.substr(label.size(), text.find('\n') - label.size()) : "";
  }
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  int number = 0;
  for (const std::string& line : lines_of(read_whole_file(source_path(page)))) {
    ++number;
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3), "", number});
    } else if (inside) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

std::vector<std::string> pages() {
  std::vector<std::string> found{"README.md"};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") found.push_back("docs" / entry.path().filename());
  }
  std::ranges::sort(found);
  return found;
}

void run_console(const Scratch& scratch, const Block& block) {
  std::string output;
  for (const std::string& line : lines_of(block.text)) {
    if (line.starts_with("$ ")) {
      // The C header is found as an installed one would be.
      const Outcome outcome = scratch.shell(
          "export CPATH=" + shell_word(source_path("replayer/integrations/c/include")) + "; { " +
          line.substr(2) + "\n} 2>&1");
      output = outcome.out;
      EXPECT_LE(outcome.status, 1) << line << '\n' << output;
    } else if (line != "…") {
      EXPECT_THAT(output, testing::HasSubstr(line));
    }
  }
}

void run_block(const Scratch& scratch, const Block& block) {
  const std::string name = block.file_name();
  if (block.language == "retap" && (name.empty() || name.ends_with(".retap"))) {
    const Outcome outcome =
        scratch.retap({"test", scratch.write(name.empty() ? "example.retap" : name, block.text)});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  } else if (block.language == "toml" && name.empty()) {
    EXPECT_NO_THROW(parse_bindings(block.text, "example.toml"));
  } else if (block.language == "console") {
    run_console(scratch, block);
  }
}

class DocsPage : public testing::TestWithParam<std::string> {};

TEST_P(DocsPage, ExamplesWork) {
  const Scratch scratch;
  fs::create_directory_symlink(source_path("fixtures"), scratch.path("fixtures"));
  const std::vector<Block> blocks = blocks_of(GetParam());
  for (const Block& block : blocks) {
    if (!block.file_name().empty()) scratch.write(block.file_name(), block.text);
  }
  for (const Block& block : blocks) {
    SCOPED_TRACE(GetParam() + ":" + std::to_string(block.line));
    run_block(scratch, block);
  }
}

TEST_P(DocsPage, LinksLeadSomewhere) {
  const fs::path page = source_path(GetParam());
  const std::string text = read_whole_file(page);
  for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
    if (text[at - 1] == '[') continue;  // a lambda
    const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
    EXPECT_TRUE(target.starts_with("https://") || fs::exists(page.parent_path() / target))
        << target;
  }
  if (GetParam() != "README.md") {
    EXPECT_THAT(read_whole_file(source_path("README.md")), testing::HasSubstr(GetParam()));
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, DocsPage, testing::ValuesIn(pages()), [](const auto& page) {
  std::string name = fs::path(page.param).stem();
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace retap::test
