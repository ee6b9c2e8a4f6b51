#pragma once

#include <string>
#include <vector>

namespace retap::test {

/// A fenced block of a Markdown page.
struct Block {
  std::string language;
  std::string text;
  int line = 0;  ///< of its opening fence, from 1

  /// NAME, if its first line is the comment `file: NAME` after `#`, `//` or `;`. Otherwise empty.
  [[nodiscard]] std::string file_name() const;
};

struct Page {
  std::vector<Block> blocks;
  std::vector<std::string> anchors;  ///< of its headings, as GitHub spells them
  std::vector<std::string> links;    ///< the target of each link and image
};

Page parse_page(const std::string& markdown);

std::vector<std::string> lines_of(const std::string& text);

/// The README and each page in docs/, as sorted paths from the top of the checkout.
std::vector<std::string> manual_pages();

/// For a test's name: `take_format` for docs/take-format.md.
std::string page_identifier(const std::string& path);

}  // namespace retap::test
