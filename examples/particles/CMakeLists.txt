viewshed_add_example(particles SOURCES main.c particles.c check.c physics.c)
