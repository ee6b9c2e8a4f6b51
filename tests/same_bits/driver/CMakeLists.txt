# A project of its own, which scripts/check-same-bits builds for each target. It takes the core as a
# game would, and adds the run loop. It links no library, so a cross compiler is all that it needs.
cmake_minimum_required(VERSION 3.25)
project(same_bits LANGUAGES CXX)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")

# Of the host's headers, a cross compiler may see only these.
set(headers "${PROJECT_BINARY_DIR}/headers")
file(MAKE_DIRECTORY "${headers}")
foreach(library IN ITEMS fmt toml++)
  file(CREATE_LINK "/usr/include/${library}" "${headers}/${library}" SYMBOLIC)
endforeach()
include_directories(SYSTEM "${headers}")

# Optimising the TOML parser would only slow the build.
file(CONFIGURE OUTPUT toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
add_library(toml STATIC "${PROJECT_BINARY_DIR}/toml.cpp")
add_library(tomlplusplus::tomlplusplus ALIAS toml)
target_compile_features(toml PUBLIC cxx_std_20)
target_compile_definitions(toml PUBLIC TOML_HEADER_ONLY=0)
target_compile_options(toml PRIVATE -O0)

# Without these, retap offers its core and its bindings loader alone.
foreach(package IN ITEMS fmt PkgConfig Threads ZLIB nlohmann_json)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()
add_subdirectory("${root}" retap)

# One batch, since each would compile all of fmt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../portable/*.cpp "${root}/recorder/base/quoting.cpp"
     "${root}/replayer/run/*.cpp" "${root}/replayer/trace/event.cpp"
     "${root}/replayer/trace/bindings_in_trace.cpp" "${root}/replayer/trace/condition.cpp")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP driver)
add_executable(same_bits_driver ${sources})
retap_compile_options(same_bits_driver)
target_include_directories(same_bits_driver PRIVATE .. "${root}/core" "${root}/recorder"
                           "${root}/replayer" "${root}/replayer/include")
target_compile_definitions(same_bits_driver PRIVATE FMT_HEADER_ONLY)
target_link_libraries(same_bits_driver PRIVATE retap::bindings_file)
target_link_options(same_bits_driver PRIVATE -static)
