find_package(SDL2 REQUIRED)
find_package(SDL3 QUIET CONFIG PATHS "${PROJECT_SOURCE_DIR}/build/sdl3" NO_DEFAULT_PATH)

# One program for each SDL, which logs all of its input.
set(loggers)
foreach(version IN ITEMS 2 3)
  if(SDL${version}_FOUND)
    add_executable(sdl${version}_logger logger/sdl${version}.cpp)
    retap_compile_options(sdl${version}_logger)
    target_compile_options(sdl${version}_logger PRIVATE -O0)
    target_link_libraries(sdl${version}_logger PRIVATE SDL${version}::SDL${version})
    list(APPEND loggers sdl${version}_logger)
  endif()
endforeach()

retap_tests(real_sdl LINKS live_rigs NEEDS retap retap_preload ${loggers})
