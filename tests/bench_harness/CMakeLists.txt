if(TARGET bench_common)
  viewshed_add_test_program(bench_harness SOURCES harness.c LIBRARIES bench_common)
  viewshed_add_run(bench_harness
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:test_bench_harness>)
endif()
