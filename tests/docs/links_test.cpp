#include <gmock/gmock.h>

#include <filesystem>

#include "docs/page.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

void expect_links_to_lead_somewhere(const std::filesystem::path& page) {
  for (const std::string& link : parse_page(read_whole_file(page)).links) {
    if (link.starts_with("https://")) continue;
    const std::size_t mark = link.find('#');
    const std::filesystem::path file = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
    if (!std::filesystem::exists(file)) {
      ADD_FAILURE() << page << " links to " << link << ", which does not exist";
    } else if (mark != std::string::npos) {
      EXPECT_THAT(parse_page(read_whole_file(file)).anchors,
                  testing::Contains(link.substr(mark + 1)))
          << page << " links to " << link;
    }
  }
}

TEST(Links, LeadToAFileAndAHeading) {
  for (const std::string& page : manual_pages()) expect_links_to_lead_somewhere(source_path(page));
  expect_links_to_lead_somewhere(source_path("CHANGELOG.md"));
}

TEST(Links, LeadFromTheReadmeToEveryPage) {
  std::vector<std::string> pages = manual_pages();
  std::erase(pages, "README.md");
  EXPECT_THAT(parse_page(read_whole_file(source_path("README.md"))).links,
              testing::IsSupersetOf(pages));
}

}  // namespace
}  // namespace retap::test
