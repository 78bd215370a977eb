if(TARGET bench_common)
  viewshed_add_test_program(harness SOURCES harness.c LIBRARIES bench_common)
  viewshed_add_run(harness COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:test_harness>)
endif()
