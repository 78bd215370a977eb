add_library(tests_common STATIC harness.c kernels.c process.c)
target_include_directories(tests_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tests_common PUBLIC viewshed_headers PkgConfig::CMOCKA)
