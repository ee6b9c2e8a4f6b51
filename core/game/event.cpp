#include "retap/event.hpp"

namespace retap {

std::string_view reason_name(DropReason reason) {
  constexpr std::array<std::string_view, 8> kNames{"",        "disabled", "shadowed", "blocked",
                                                   "expired", "replaced", "unbound",  "lost"};
  return kNames.at(static_cast<std::size_t>(reason));
}

}  // namespace retap
