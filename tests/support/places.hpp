#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace retap::test {

/// Absolute paths: in the checkout, in the build folder, and in `shared` beside the checkout.
std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);
std::string shared_path(const std::string& relative);

}  // namespace retap::test

#define SKIP_WITHOUT_SDL3()                                                      \
  if (!std::filesystem::exists(retap::test::source_path("build/sdl3/lib"))) {    \
    GTEST_SKIP() << "SDL3 and sdl2-compat are absent: see scripts/install-sdl3"; \
  }

#define SKIP_WITHOUT_SHARED()                                           \
  if (!std::filesystem::exists(retap::test::shared_path("captures"))) { \
    GTEST_SKIP() << "../shared is absent";                              \
  }
