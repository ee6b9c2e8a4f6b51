#pragma once

#include <memory>

namespace retap::inline base {

template <auto close>
struct ClosedBy {
  template <typename Object>
  void operator()(Object* object) const {
    close(object);
  }
};

/// Owns one of a C library's objects.
template <typename Object, auto close>
using Handle = std::unique_ptr<Object, ClosedBy<close>>;

}  // namespace retap::inline base
