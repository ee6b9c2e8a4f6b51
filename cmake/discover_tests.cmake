# retap_discover_tests(TARGET FOLDER [options of gtest_discover_tests]) lists a test program's
# tests in CTest, with those of the scripts under FOLDER. The program gets the folder's path as the
# macro RETAP_SCRIPTS.
function(retap_discover_tests target folder)
  include(GoogleTest)
  get_filename_component(folder "${folder}" ABSOLUTE)
  target_compile_definitions(${target} PRIVATE "RETAP_SCRIPTS=\"${folder}\"")

  # CTest asks for the list again only once the program has been linked again.
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${folder}/*.[Rr][Ee][Tt][Aa][Pp]")
  set(listing "${CMAKE_CURRENT_BINARY_DIR}/${target}_scripts.txt")
  file(CONFIGURE OUTPUT "${listing}" CONTENT "@scripts@" @ONLY)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${scripts} "${listing}")
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 ${ARGN})
endfunction()
