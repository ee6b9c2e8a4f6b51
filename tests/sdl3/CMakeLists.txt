# scripts/install-sdl3 fills this folder. Without it, the tests skip.
find_package(SDL3 QUIET CONFIG PATHS "${PROJECT_SOURCE_DIR}/build/sdl3" NO_DEFAULT_PATH)
set(games hop plain_sdl)
if(SDL3_FOUND)
  add_executable(leap games/leap.c)
  retap_compile_options(leap)
  target_compile_options(leap PRIVATE -g)
  target_link_libraries(leap PRIVATE SDL3::SDL3)
  list(APPEND games leap)
endif()

retap_tests(sdl3 NEEDS retap retap_preload ${games})
