if(NOT TARGET viewshed)
  return()
endif()
viewshed_add_example(mergesort SOURCES main.c sort.c)
