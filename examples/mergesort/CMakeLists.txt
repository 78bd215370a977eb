viewshed_add_example(mergesort SOURCES main.c sort.c)
