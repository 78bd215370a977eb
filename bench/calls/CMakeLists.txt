viewshed_add_benchmark(calls
  SOURCES main.c trial.c sets.c plain_sets.c data.c tasks.c files.c
  LIBRARIES examples_common)
if(VIEWSHED_HAVE_HDF5)
  target_compile_definitions(bench_calls PRIVATE BENCH_CHECKPOINTS)
endif()
