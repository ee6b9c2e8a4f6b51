#pragma once

#include <string>
#include <vector>

#include "docs/page.hpp"

namespace retap::test {

struct ExampleResults {
  int ran = 0;                        ///< scripts, bindings and commands
  std::vector<std::string> problems;  ///< each starts with its line of the page
};

/// Follows a page from top to bottom as a reader would, in a folder that stands in for a built
/// checkout. What happens to a block:
///
///   first line `# file: NAME`  It is saved in the current folder. Another block must use it.
///   retap                      The script must pass.
///   toml                       The bindings must load.
///   console                    Each command after `$ ` is run, and a `cd` lasts. It must exit with
///                              0, or with what a following `$ echo $?` shows. It must print the
///                              lines under it, in order; `…` stands for any text.
///   sh                         It needs a person, a device or the reader's own game, and is not
///                              run. retap must know its flags.
///   text                       It is no example, and is skipped.
///
/// Any other block is a problem, and so is a page on which nothing ran.
ExampleResults run_examples(const Page& page);

}  // namespace retap::test
