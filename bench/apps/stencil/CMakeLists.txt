apps_add(stencil
  SOURCES cases.c band.c with_openmp.c with_mpi.c
          ${EXAMPLES}/stencil/stencil.c ${EXAMPLES}/stencil/kernels.c
  LIBRARIES deps::openmp
  OPTIONAL deps::mpi)
