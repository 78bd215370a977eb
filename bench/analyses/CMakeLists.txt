if(NOT TARGET viewshed)
  return()
endif()
viewshed_add_benchmark(analyses SOURCES main.c workloads.c)
