viewshed_add_example(stencil SOURCES main.c stencil.c check.c kernels.c)
