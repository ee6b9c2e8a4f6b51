find_package(Threads REQUIRED)

# The tests build these again with other flags.
add_c_game(menagerie games/menagerie.cpp Threads::Threads)
add_c_game(caller games/caller.c Threads::Threads ${CMAKE_DL_LIBS})
add_library(caller_level MODULE games/level.c)
retap_compile_options(caller_level)
foreach(target IN ITEMS menagerie menagerie_library caller caller_library caller_level)
  target_compile_options(${target} PRIVATE -g -O2 -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endforeach()

retap_tests(probes LINKS retap::analyses
            NEEDS retap retap_preload menagerie caller caller_level plain_sdl hop)
