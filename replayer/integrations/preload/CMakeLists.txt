# The library that is preloaded into an unchanged SDL2 game. It loads nothing but the C library,
# so that it cannot clash with what the game brings along.
add_library(retap_preload MODULE)
retap_compile_options(retap_preload)
retap_sources(retap_preload audio input libc link sdl time video)
set_target_properties(retap_preload PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/retap")
target_include_directories(retap_preload PRIVATE .)
target_include_directories(retap_preload SYSTEM PRIVATE $<TARGET_PROPERTY:SDL2::SDL2,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(retap_preload PRIVATE retap::core retap::c nlohmann_json::nlohmann_json)
# Fortified headers define some of the functions that this library replaces.
target_compile_options(retap_preload PRIVATE -U_FORTIFY_SOURCE -ftls-model=initial-exec)
# The built-in C++ runtime has a std::random_device too. Ours comes first.
target_link_options(retap_preload PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--allow-multiple-definition"
  "LINKER:--exclude-libs,ALL,--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# retap looks for it here, starting from its own program.
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS retap_preload LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/retap")
endif()
add_dependencies(retap_product retap_preload)
