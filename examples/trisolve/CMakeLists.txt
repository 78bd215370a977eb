viewshed_add_example(trisolve SOURCES main.c load.c substitute.c)
