# The cheap part of the check: it builds the consumer, but not retap again.
add_test(NAME install.ConsumerBuildsAndPasses
         COMMAND "${PROJECT_SOURCE_DIR}/scripts/check-install" --prefix "${PROJECT_BINARY_DIR}"
                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
set_tests_properties(install.ConsumerBuildsAndPasses PROPERTIES TIMEOUT 900 LABELS install)
