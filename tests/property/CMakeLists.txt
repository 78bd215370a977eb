file(GLOB sources CONFIGURE_DEPENDS *.c)
viewshed_add_test_program(property SOURCES ${sources})
viewshed_add_run(property COMMAND test_property --count 60)
viewshed_add_run(property COMMAND test_property --seed 1001 --count 6 RANKS 2 3 4 5)
