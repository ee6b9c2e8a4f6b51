#include "docs/page.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "support/places.hpp"

namespace retap::test {
namespace {

std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(letter) != 0 || letter == '-' || letter == '_') {
      anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchor;
}

void add_links(const std::string& line, std::vector<std::string>& links) {
  for (std::size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
    links.push_back(line.substr(at + 2, line.find(')', at) - at - 2));
  }
}

}  // namespace

std::string Block::file_name() const {
  for (const std::string_view label : {"# file: ", "// file: ", "; file: "}) {
    if (text.starts_with(label)) return text.substr(label.size(), text.find('\n') - label.size());
  }
  return "";
}

Page parse_page(const std::string& markdown) {
  Page page;
  bool in_block = false;
  int number = 0;
  for (const std::string& line : lines_of(markdown)) {
    ++number;
    if (line.starts_with("```")) {
      in_block = !in_block;
      if (in_block) page.blocks.push_back({line.substr(3), "", number});
    } else if (in_block) {
      page.blocks.back().text += line + '\n';
    } else if (line.starts_with('#')) {
      page.anchors.push_back(anchor_of(line));
    } else {
      add_links(line, page.links);
    }
  }
  return page;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> manual_pages() {
  std::vector<std::string> found{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") found.push_back("docs" / entry.path().filename());
  }
  std::ranges::sort(found);
  return found;
}

std::string page_identifier(const std::string& path) {
  std::string name = std::filesystem::path(path).stem();
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace retap::test
