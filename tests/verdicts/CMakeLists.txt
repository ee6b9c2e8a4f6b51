find_package(SDL2 REQUIRED)

add_executable(frail programs/frail.c)
retap_compile_options(frail)
target_link_libraries(frail PRIVATE SDL2::SDL2)

add_library(archer MODULE programs/archer.c)
retap_compile_options(archer)
target_link_libraries(archer PRIVATE retap::c)

retap_tests(verdicts LINKS retap::analyses NEEDS retap retap_preload frail faulty archer)
