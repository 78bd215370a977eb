viewshed_add_example(particles SOURCES main.c particles.c physics.c)
