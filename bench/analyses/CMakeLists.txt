viewshed_add_benchmark(analyses SOURCES main.c workloads.c)
