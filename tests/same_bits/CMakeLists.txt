# docs/same-bits.md says how these fit together.
add_library(same_bits STATIC)
retap_compile_options(same_bits)
retap_sources(same_bits portable sources)
target_compile_options(same_bits PUBLIC -O0)
target_include_directories(same_bits PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
retap_sees(same_bits core recorder replayer)
target_link_libraries(same_bits PUBLIC retap::replayer retap::bindings_file workload fmt::fmt)

foreach(program IN ITEMS writer driver)
  add_executable(same_bits_${program})
  retap_compile_options(same_bits_${program})
  retap_sources(same_bits_${program} ${program})
  retap_sees(same_bits_${program} core recorder replayer)
  target_link_libraries(same_bits_${program} PRIVATE same_bits)
endforeach()

retap_tests(same_bits LINKS same_bits NEEDS same_bits_driver)
