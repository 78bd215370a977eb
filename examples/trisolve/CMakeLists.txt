viewshed_add_example(trisolve SOURCES trisolve.c load.c substitute.c)
