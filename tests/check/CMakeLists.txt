viewshed_add_test(check SOURCES check.c RANKS 1 3)
