# The core links nothing but the standard library.
retap_library(core
  bindings
  controls
  support
  filters

  engine
  gestures
  actions

  game)
target_include_directories(retap_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
retap_sees(retap_core core)
