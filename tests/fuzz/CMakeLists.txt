add_library(fuzz_targets STATIC)
retap_compile_options(fuzz_targets)
retap_sources(fuzz_targets targets)
retap_sees(fuzz_targets core recorder replayer tests)
target_link_libraries(fuzz_targets PRIVATE retap::recorder retap::replayer fmt::fmt
                      nlohmann_json::nlohmann_json)

retap_tests(fuzz LINKS fuzz_targets)

# Only the preset `fuzz` has libFuzzer to link with. Elsewhere the program is just compiled.
if(RETAP_FUZZ)
  add_executable(fuzz)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT)
endif()
retap_compile_options(fuzz)
retap_sources(fuzz program)
retap_sees(fuzz core recorder tests)
target_link_libraries(fuzz PRIVATE fuzz_targets retap::base PkgConfig::retap_libzstd)
