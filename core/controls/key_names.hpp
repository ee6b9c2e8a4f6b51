#pragma once

#include <span>
#include <string_view>

namespace retap {

/// The name after `key.`, or nothing if the scancode has none. `scancode` is below `kKeys`.
std::string_view key_name(int scancode);

/// A word for a punctuation key, whose own name may be awkward to write in a script.
struct KeyAlias {
  std::string_view name;
  int scancode;
};

std::span<const KeyAlias> key_aliases();

}  // namespace retap
