# What a shipping game needs to record itself: no SDL2, no adapter and no reader of logs.
retap_library(run_loop schedule run trace recording)
target_include_directories(retap_run_loop
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
retap_sees(retap_run_loop core recorder replayer)
target_link_libraries(retap_run_loop
                      PUBLIC retap::core
                      PRIVATE retap::bindings_file retap::take fmt::fmt
                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

retap_library(self_recording self_recording)
retap_sees(retap_self_recording core recorder replayer)
target_link_libraries(retap_self_recording
                      PUBLIC retap::run_loop
                      PRIVATE retap::bindings_file retap::take)

if(NOT "cli" IN_LIST retap_found)
  return()
endif()

retap_library(replayer
  playback
  determinism
  latency
  outcomes
  compare
  why
  draft

  games
  sdl

  script
  expect
  suite
  report
  html

  inputs
  trials
  shrink
  bisect
  margin
  stress)
retap_sees(retap_replayer core recorder replayer)
target_link_libraries(retap_replayer
                      PUBLIC retap::run_loop
                      PRIVATE retap::bindings_file retap::recorder fmt::fmt
                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

target_link_libraries(retap_replayer PRIVATE PNG::PNG PkgConfig::retap_libxxhash ZLIB::ZLIB)
include(html/page.cmake)

add_subdirectory(integrations/preload)
add_subdirectory(integrations/home)
