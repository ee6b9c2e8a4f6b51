# The C header, which has nothing to link.
add_library(retap_c INTERFACE)
add_library(retap::c ALIAS retap_c)
set_target_properties(retap_c PROPERTIES EXPORT_NAME c)
target_include_directories(retap_c INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# dlsym moved into the C library with glibc 2.34.
target_link_libraries(retap_c INTERFACE ${CMAKE_DL_LIBS})
