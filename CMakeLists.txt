cmake_minimum_required(VERSION 3.25)
project(retap VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Record-and-replay input testing for games")

option(RETAP_BUILD_TESTS "Build retap's own tests" OFF)
option(RETAP_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(recorder)
add_subdirectory(replayer)
add_subdirectory(fixtures)
add_subdirectory(cli)

if(RETAP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
