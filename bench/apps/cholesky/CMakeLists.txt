set(sources cases.c plain.c with_openmp.c
  ${EXAMPLES}/cholesky/cholesky.c ${EXAMPLES}/cholesky/kernels.c)
if(TARGET deps::starpu)
  list(APPEND sources with_starpu.c)
endif()
apps_add(cholesky SOURCES ${sources} LIBRARIES deps::openmp deps::blas OPTIONAL deps::starpu)
