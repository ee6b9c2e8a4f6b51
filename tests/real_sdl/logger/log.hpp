// What the two loggers share. Each writes every input event with every field but its time, to the
// file that its argument names. F1 has it log what each query answers. F2 has it hide its second
// window, and F3 raise its first. Escape ends it.
//
// Until the first F1 only that file's first line is written, since a window's first events depend
// on the display, unless there is a second argument. Ids are logged as their place among their
// kind.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace logger {

/// In SDL's order.
inline constexpr std::array kWindowEvents{"enter", "leave", "focus", "blur"};

inline std::ofstream file;
inline bool is_logging = false;

template <typename... Fields>
void log(const Fields&... fields) {
  if (!is_logging) return;
  const auto write = [](const auto& field) {
    if constexpr (requires { field + 0.0; }) {
      file << +field;
    } else if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(field)>>) {
      file << (field != nullptr ? field : "null");
    } else {
      file << field;
    }
  };
  const char* gap = "";
  ((file << std::exchange(gap, " "), write(fields)), ...);
  file << std::endl;
}

/// From 1, or 0 if it is not there.
template <typename Item>
long place_in(const std::vector<Item>& items, Item item) {
  const auto found = std::ranges::find(items, item);
  return found != items.end() ? found - items.begin() + 1 : 0;
}

inline long finger_place(std::int64_t id) {
  static std::vector<std::int64_t> fingers;
  if (place_in(fingers, id) == 0) fingers.push_back(id);
  return place_in(fingers, id);
}

/// What `read` gives for each number below `count`.
template <typename Read>
std::string each(int count, Read read) {
  std::string text = "[";
  for (int index = 0; index < count; ++index)
    text += (index > 0 ? " " : "") + std::to_string(+read(index));
  return text + "]";
}

/// The typing keys and the modifiers.
inline std::vector<int> layout_keys() {
  std::vector<int> keys{100, 224, 225, 226, 230};
  for (int scancode = 4; scancode <= 57; ++scancode) {
    if (scancode != 50) keys.push_back(scancode);  // Linux has no such key
  }
  return keys;
}

}  // namespace logger
