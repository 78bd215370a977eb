if(NOT TARGET deps::openmp)
  return()
endif()
set(examples ${PROJECT_SOURCE_DIR}/examples)
viewshed_add_benchmark(wavefront
  SOURCES main.c align.c divisor.c stencil.c tiles.c trisolve.c
    ${examples}/align/score.c ${examples}/align/sequence.c ${examples}/trisolve/substitute.c
  LIBRARIES examples_common deps::openmp)
