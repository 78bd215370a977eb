viewshed_add_benchmark(overhead
  SOURCES main.c graph.c graph_timing.c graph_viewshed.c ghosts.c
  OPTIONAL deps::openmp deps::libomp deps::starpu)
if(TARGET deps::openmp)
  target_sources(bench_overhead PRIVATE graph_openmp.c)
endif()
if(TARGET deps::starpu)
  target_sources(bench_overhead PRIVATE graph_starpu.c)
endif()
