# find_package(retap [COMPONENTS c core bindings_file self_recording cli gtest]). With no component
# named, it gives every one whose dependencies are there.

cmake_policy(PUSH)
cmake_policy(VERSION 3.19...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/components.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/discover_tests.cmake")

function(retap_import_components folder)
  set(last gtest)
  foreach(component IN ITEMS c core bindings_file self_recording cli gtest)
    if(component IN_LIST retap_FIND_COMPONENTS)
      set(last ${component})
    endif()
  endforeach()
  set(usable c)
  set(shortfall "")
  if(NOT last STREQUAL "c")
    retap_find_components(LINK ${last} usable shortfall)
  endif()

  foreach(component IN LISTS usable)
    include("${folder}/retap-${component}.cmake" OPTIONAL)
    if(TARGET retap::${component})
      set(retap_${component}_FOUND TRUE PARENT_SCOPE)
    endif()
  endforeach()

  foreach(component IN LISTS retap_FIND_COMPONENTS)
    if(retap_FIND_REQUIRED_${component} AND NOT TARGET retap::${component})
      set(retap_FOUND FALSE PARENT_SCOPE)
      set(retap_NOT_FOUND_MESSAGE "The component ${component} is not available. ${shortfall}"
          PARENT_SCOPE)
    endif()
  endforeach()
  if(shortfall AND NOT retap_FIND_COMPONENTS AND NOT retap_FIND_QUIETLY)
    message(STATUS "${shortfall}")
  endif()
endfunction()

retap_import_components("${CMAKE_CURRENT_LIST_DIR}")
cmake_policy(POP)
