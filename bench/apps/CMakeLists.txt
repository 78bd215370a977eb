if(NOT TARGET deps::openmp)
  return()
endif()

# The examples' sources are compiled again here, so that every system's kernels get the same flags.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
set(examples
  cg/rows.c cg/solver.c
  cholesky/cholesky.c cholesky/kernels.c
  circuit/circuit.c circuit/kernels.c circuit/model.c
  hydro/cycle.c hydro/deck.c hydro/energy.c hydro/mesh.c hydro/physics.c hydro/setup.c
  pagerank/edges.c pagerank/ranking.c
  stencil/kernels.c stencil/stencil.c)
list(TRANSFORM examples PREPEND ${PROJECT_SOURCE_DIR}/examples/)
list(APPEND sources ${examples})
if(NOT TARGET deps::blas)
  list(FILTER sources EXCLUDE REGEX "/cholesky/[^/]*$")
endif()
if(NOT TARGET deps::starpu)
  list(FILTER sources EXCLUDE REGEX "_starpu\\.c$")
endif()

viewshed_add_benchmark(apps SOURCES ${sources}
  LIBRARIES examples_common deps::openmp OPTIONAL deps::mpi deps::blas deps::starpu)
target_include_directories(bench_apps PRIVATE .)
