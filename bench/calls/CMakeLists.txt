set(examples ${PROJECT_SOURCE_DIR}/examples)
viewshed_add_benchmark(calls
  SOURCES main.c report.c trial.c sets.c plain_sets.c data.c tasks.c loops.c readers.c
    checkpoints_hdf5.c checkpoints_nohdf5.c ${examples}/align/sequence.c ${examples}/hydro/deck.c
  LIBRARIES examples_common)
