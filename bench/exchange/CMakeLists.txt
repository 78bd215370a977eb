if(TARGET deps::mpi)
  viewshed_add_benchmark(exchange
    SOURCES main.c kernels.c with_viewshed.c with_mpi.c
    LIBRARIES deps::mpi)
endif()
