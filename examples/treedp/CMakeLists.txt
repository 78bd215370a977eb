viewshed_add_example(treedp SOURCES main.c)
