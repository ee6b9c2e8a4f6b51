# One small game, as a library and as a program, with its bug and without.
foreach(build IN ITEMS good bad)
  add_library(subject_${build}_library MODULE subject/subject.c)
  add_executable(subject_${build} subject/subject.c)
  set_target_properties(subject_${build}_library PROPERTIES PREFIX "" OUTPUT_NAME subject_${build})
  foreach(target IN ITEMS subject_${build}_library subject_${build})
    retap_compile_options(${target})
    target_compile_definitions(${target} PRIVATE SUBJECT_IS_BAD=$<STREQUAL:${build},bad>)
    target_link_libraries(${target} PRIVATE retap::c)
    list(APPEND subjects ${target})
  endforeach()
endforeach()

retap_tests(analyses LINKS retap::analyses retap::recorder
            NEEDS retap retap_preload plain_sdl ${subjects})
