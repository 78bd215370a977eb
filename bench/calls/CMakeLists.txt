if(TARGET viewshed)
  viewshed_add_benchmark(calls
    SOURCES main.c trial.c sets.c plain_sets.c data.c tasks.c files.c
    LIBRARIES examples_common)
  target_compile_definitions(bench_calls PRIVATE $<$<BOOL:${VIEWSHED_HAVE_HDF5}>:BENCH_CHECKPOINTS>)
endif()
