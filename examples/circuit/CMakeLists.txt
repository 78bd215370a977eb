viewshed_add_example(circuit SOURCES main.c circuit.c check.c kernels.c model.c)
