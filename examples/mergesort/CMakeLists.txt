if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/spawn)
  return()
endif()
viewshed_add_example(mergesort SOURCES main.c sort.c)
