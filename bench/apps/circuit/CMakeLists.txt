apps_add(circuit
  SOURCES cases.c with_openmp.c
          ${EXAMPLES}/circuit/circuit.c ${EXAMPLES}/circuit/kernels.c ${EXAMPLES}/circuit/model.c
  LIBRARIES deps::openmp)
