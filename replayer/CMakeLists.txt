find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

retap_library(replayer
  schedule
  run
  playback
  recording
  trace
  determinism
  latency
  outcomes
  compare
  why

  games
  sdl

  script
  expect
  suite
  report
  html

  inputs
  trials
  shrink)
target_include_directories(retap_replayer
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
retap_sees(retap_replayer core recorder replayer)
target_link_libraries(retap_replayer
                      PUBLIC retap::core
                      PRIVATE retap::bindings_file retap::recorder fmt::fmt
                              nlohmann_json::nlohmann_json)

find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(retap_replayer PRIVATE PNG::PNG PkgConfig::xxhash)

find_package(ZLIB REQUIRED)
target_link_libraries(retap_replayer PRIVATE ZLIB::ZLIB)
include(html/page.cmake)

add_subdirectory(integrations/c)
add_subdirectory(integrations/preload)
