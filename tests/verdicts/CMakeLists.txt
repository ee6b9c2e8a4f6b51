find_package(SDL2 REQUIRED)

add_executable(frail programs/frail.c)
retap_compile_options(frail)
target_link_libraries(frail PRIVATE SDL2::SDL2)

retap_tests(verdicts LINKS retap::analyses NEEDS retap retap_preload frail faulty)
