viewshed_add_example(cg SOURCES main.c rows.c solver.c)
