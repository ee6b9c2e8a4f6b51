find_package(PNG REQUIRED)
find_package(SDL2 REQUIRED)

# A game that tries each way of getting input, time and randomness, and prints what it sees.
add_executable(sdl_probe)
retap_compile_options(sdl_probe)
retap_sources(sdl_probe probe)
target_link_libraries(sdl_probe PRIVATE SDL2::SDL2 retap::c)

retap_tests(sdl LINKS PNG::PNG retap::run_loop NEEDS retap retap_preload plain_sdl sdl_probe)

add_executable(with_pad)
retap_compile_options(with_pad)
retap_sources(with_pad pad)
retap_sees(with_pad core recorder)
target_link_libraries(with_pad PRIVATE live_rigs)
add_dependencies(sdl_tests with_pad)

find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
add_executable(opengl_game)
retap_compile_options(opengl_game)
retap_sources(opengl_game opengl)
target_link_libraries(opengl_game PRIVATE SDL2::SDL2 GLEW::GLEW OpenGL::GL)
add_dependencies(sdl_tests opengl_game)

# Games of their own, for the C library's waits and threads, and for OpenAL.
find_package(OpenAL REQUIRED)
add_executable(thread_probe threads/main.cpp)
add_executable(openal_probe openal/main.cpp)
add_executable(openal_loader_probe openal/main.cpp)
foreach(target IN ITEMS thread_probe openal_probe openal_loader_probe)
  retap_compile_options(${target})
  target_link_libraries(${target} PRIVATE SDL2::SDL2)
  add_dependencies(sdl_tests ${target})
endforeach()
target_link_libraries(openal_probe PRIVATE OpenAL::OpenAL)
target_compile_definitions(openal_loader_probe PRIVATE LOADS_OPENAL)
