viewshed_add_example(treedp SOURCES treedp.c)
