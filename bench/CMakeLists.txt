# Every system in a benchmark gets the same flags.
add_compile_options(-march=native)
viewshed_add_subfolders()
