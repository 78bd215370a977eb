if(NOT TARGET deps::openmp)
  return()
endif()
set(examples ${PROJECT_SOURCE_DIR}/examples)
viewshed_add_benchmark(wavefront
  SOURCES main.c align.c divisor.c stencil.c tiles.c trisolve.c
    ${examples}/align/cells.c ${examples}/trisolve/substitute.c
  LIBRARIES deps::openmp)
target_include_directories(bench_wavefront PRIVATE ${examples})
