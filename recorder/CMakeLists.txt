find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CapnProto REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# What a shipping game needs to write and read takes: no SDL2.
retap_library(take model take)
target_sources(retap_take PRIVATE files/input_file.cpp files/output_file.cpp)
retap_sees(retap_take core recorder)
target_link_libraries(retap_take PUBLIC retap::core
                      PRIVATE fmt::fmt CapnProto::capnp PkgConfig::zstd ZLIB::ZLIB Threads::Threads)

retap_library(recorder
  text
  edit
  export
  summary

  logs
  csv
  health
  evdev

  live)
target_sources(retap_recorder PRIVATE files/line_reader.cpp)
retap_sees(retap_recorder core recorder)
target_link_libraries(retap_recorder PUBLIC retap::take
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# Foreign logs

# Live devices
