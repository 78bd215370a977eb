add_library(tests_shell STATIC shell.c)
target_include_directories(tests_shell PUBLIC ..)
target_link_libraries(tests_shell PUBLIC PkgConfig::CMOCKA)
target_compile_definitions(tests_shell PRIVATE
  DATA_DIR="${VIEWSHED_DATA_DIR}" ON_RANKS="${VIEWSHED_ON_RANKS}"
  EXAMPLES_DIR="${PROJECT_BINARY_DIR}/examples")
