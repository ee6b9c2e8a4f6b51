#pragma once

#include <memory>
#include <string>

#include "games/descriptor.hpp"

namespace retap {

/// A shared library whose globals are as new, however often it has been loaded before.
class FreshLibrary {
 public:
  /// Throws `Error`.
  explicit FreshLibrary(const std::string& path);

  /// Null if the library has no such symbol.
  [[nodiscard]] void* find(const char* symbol) const;

 private:
  struct Unload {
    void operator()(void* library) const;
  };

  Descriptor copy_;
  std::unique_ptr<void, Unload> library_;
};

}  // namespace retap
