# retap's components and what each depends on, for the build and for find_package(retap) alike.

# Looks for the dependencies of the components up to `last`, each of which needs those before it.
# `purpose` is BUILD, or LINK for an installed retap. Sets `found` to the components that have all
# they need, and `shortfall` to a sentence on the first that has not.
function(retap_find_components purpose last found shortfall)
  # PACKAGE=TARGET is a CMake package, unless the project has that target already. A bare name is
  # a module of pkg-config, and becomes PkgConfig::retap_NAME.
  set(LINK_bindings_file tomlplusplus=tomlplusplus::tomlplusplus)
  set(LINK_self_recording fmt=fmt::fmt Threads=Threads::Threads ZLIB=ZLIB::ZLIB capnp libzstd)
  set(LINK_cli SDL2=SDL2::SDL2 PNG=PNG::PNG zydis=Zydis::Zydis libdw libevdev libuv libxxhash
               xcb xkbcommon-x11)
  set(LINK_gtest GTest=GTest::gmock)
  set(BUILD_self_recording nlohmann_json=nlohmann_json::nlohmann_json "program capnp")
  set(BUILD_cli CLI11=CLI11::CLI11)

  set(components c)
  set(${shortfall} "" PARENT_SCOPE)
  foreach(component IN ITEMS core bindings_file self_recording cli gtest)
    set(lacking)
    foreach(dependency IN LISTS LINK_${component} ${purpose}_${component})
      retap_find_dependency("${dependency}" lacking)
    endforeach()
    if(lacking)
      list(REMOVE_DUPLICATES lacking)
      list(JOIN lacking ", " lacking)
      set(${shortfall} "retap::${component} and what builds on it are left out. Not found: ${lacking}"
          PARENT_SCOPE)
      break()
    endif()
    list(APPEND components ${component})
    if(component STREQUAL last)
      break()
    endif()
  endforeach()
  set(${found} ${components} PARENT_SCOPE)
endfunction()

# Appends the dependency's name to the named list if it is not there.
function(retap_find_dependency dependency list_name)
  if(dependency MATCHES "^program (.*)")
    set(name "the ${dependency}")
    find_program(RETAP_PROGRAM_${CMAKE_MATCH_1} ${CMAKE_MATCH_1})
    if(RETAP_PROGRAM_${CMAKE_MATCH_1})
      return()
    endif()
  elseif(dependency MATCHES "^(.*)=(.*)")
    set(name ${CMAKE_MATCH_1})
    set(target ${CMAKE_MATCH_2})
    if(NOT TARGET ${target})
      find_package(${name} QUIET)
    endif()
  else()
    set(name "${dependency} (by pkg-config)")
    set(target PkgConfig::retap_${dependency})
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(retap_${dependency} QUIET IMPORTED_TARGET ${dependency})
    endif()
  endif()
  if(dependency MATCHES "^program " OR NOT TARGET ${target})
    set(${list_name} ${${list_name}} "${name}" PARENT_SCOPE)
  endif()
endfunction()
