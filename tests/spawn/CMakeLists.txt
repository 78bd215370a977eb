viewshed_add_test(spawn SOURCES spawn.c LIBRARIES tests_common RANKS 1 2)
