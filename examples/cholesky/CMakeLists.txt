if(TARGET deps::blas)
  viewshed_add_example(cholesky SOURCES main.c cholesky.c residual.c kernels.c LIBRARIES deps::blas)
endif()
