find_package(PkgConfig REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(umockdev REQUIRED IMPORTED_TARGET umockdev-1.0)

add_library(live_rigs STATIC)
retap_compile_options(live_rigs)
retap_sources(live_rigs rigs)
retap_sees(live_rigs core recorder)
target_link_libraries(live_rigs PUBLIC test_support retap::recorder PkgConfig::retap_libevdev SDL2::SDL2
                      PRIVATE PkgConfig::umockdev)

retap_tests(live LINKS live_rigs NEEDS retap)

# These need a virtual machine or an idle one, so scripts/check-evdev and scripts/check-kills run
# them, and CTest does not.
add_executable(live_checks)
retap_compile_options(live_checks)
retap_sources(live_checks checks)
retap_sees(live_checks core recorder)
target_link_libraries(live_checks PRIVATE live_rigs)
add_dependencies(live_checks retap)
