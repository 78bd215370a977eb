apps_add(cg
  SOURCES cases.c peer.c peer_openmp.c peer_mpi.c ${EXAMPLES}/cg/rows.c ${EXAMPLES}/cg/solver.c
  LIBRARIES deps::openmp OPTIONAL deps::mpi)
