add_library(tests_common STATIC assertions.c files.c harness.c inspect.c kernels.c process.c shell.c)
target_include_directories(tests_common PUBLIC .. ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(tests_common PUBLIC viewshed PkgConfig::CMOCKA PRIVATE viewshed_internals)
target_compile_definitions(tests_common PRIVATE
  DATA_DIR="${VIEWSHED_DATA_DIR}" ON_RANKS="${VIEWSHED_ON_RANKS}"
  EXAMPLES_DIR="${PROJECT_BINARY_DIR}/examples")
