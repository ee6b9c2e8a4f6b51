find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(RETAP_TEST_SECONDS 600 CACHE STRING "How long one test may take")

add_library(test_support STATIC)
# Optimising the tests themselves takes far longer than it saves.
target_compile_options(test_support PUBLIC -O0)
retap_compile_options(test_support)
retap_sources(test_support support)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC GTest::gmock_main GTest::gmock GTest::gtest rapidcheck
                      fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
  "RETAP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";RETAP_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
if(NOT CMAKE_UNITY_BUILD)
  # A precompiled header fits only code of its own kind, and the tests are programs.
  set_target_properties(test_support PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(test_support PRIVATE -fPIE)
  target_precompile_headers(test_support PRIVATE <gmock/gmock.h> <filesystem> <chrono>)
endif()

# retap_tests(core LINKS retap::core) makes core_tests from the current folder. NEEDS names the
# programs that the tests run.
function(retap_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS;NEEDS")
  add_executable(${name}_tests)
  retap_compile_options(${name}_tests)
  retap_sources(${name}_tests .)
  retap_sees(${name}_tests core recorder replayer fixtures)
  target_link_libraries(${name}_tests PRIVATE test_support ${arg_LINKS})
  if(arg_NEEDS)
    add_dependencies(${name}_tests ${arg_NEEDS})
  endif()
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${name}_tests REUSE_FROM test_support)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT ${RETAP_TEST_SECONDS} LABELS ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
