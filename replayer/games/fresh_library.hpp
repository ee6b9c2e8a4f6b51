#pragma once

#include <dlfcn.h>

#include <string>

#include "base/handle.hpp"
#include "base/process/descriptor.hpp"

namespace retap {

/// A shared library whose globals are as new, however often it has been loaded before.
class FreshLibrary {
 public:
  /// Throws `Error`.
  explicit FreshLibrary(const std::string& path);

  /// Null if the library has no such symbol.
  [[nodiscard]] void* find(const char* symbol) const;

 private:
  Descriptor copy_;
  Handle<void, dlclose> library_;
};

}  // namespace retap
