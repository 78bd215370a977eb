viewshed_add_test(geometry SOURCES geometry.c bitmap.c)
viewshed_add_test(long_sets SOURCES long_sets.c bitmap.c)
viewshed_add_test_program(derive
  SOURCES main.c bitmap.c shadow.c partitions.c directory.c data.c LIBRARIES tests_common)
viewshed_add_run(derive COMMAND test_derive --only workers=3)
viewshed_add_run(derive COMMAND test_derive --only workers=1 RANKS 2 3 4 5)
