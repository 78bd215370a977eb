apps_add(pagerank SOURCES cases.c pull.c ${EXAMPLES}/pagerank/edges.c ${EXAMPLES}/pagerank/ranking.c
  LIBRARIES deps::openmp)
