if(TARGET deps::mpi)
  viewshed_add_example(inside_mpi SOURCES main.c LIBRARIES deps::mpi)
endif()
