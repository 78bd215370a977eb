if(VIEWSHED_HAVE_HDF5)
  viewshed_add_benchmark(checkpoint SOURCES main.c)
endif()
