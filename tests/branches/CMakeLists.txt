find_package(SDL2 REQUIRED)
find_package(Threads REQUIRED)

add_c_game(jumper games/jumper.c Threads::Threads)

add_executable(painter games/painter.c)
retap_compile_options(painter)
target_link_libraries(painter PRIVATE SDL2::SDL2)

retap_tests(branches LINKS retap::analyses retap::fixtures
            NEEDS retap retap_preload hop hop_fixed plain_sdl jumper painter)
