add_library(workload STATIC)
retap_compile_options(workload)
retap_sources(workload workload)
retap_sees(workload core)
target_include_directories(workload PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(workload PUBLIC retap::core)

find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(evemu REQUIRED IMPORTED_TARGET evemu)

add_executable(benchmarks)
retap_compile_options(benchmarks)
retap_sources(benchmarks .)
retap_sees(benchmarks core recorder)
target_link_libraries(benchmarks PRIVATE workload retap::recorder retap::bindings_file fmt::fmt
                      nlohmann_json::nlohmann_json benchmark::benchmark_main PkgConfig::evemu)
target_compile_definitions(benchmarks PRIVATE RETAP_PROGRAM="$<TARGET_FILE:retap>"
  RETAP_HOP_SOURCE="${PROJECT_SOURCE_DIR}/fixtures/story/hop.c"
  RETAP_HOP="$<TARGET_FILE:hop>" RETAP_WRITE_PLAY="${PROJECT_SOURCE_DIR}/fixtures/story/write-play")
add_dependencies(benchmarks retap retap_preload hop)
