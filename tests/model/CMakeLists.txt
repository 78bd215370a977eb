file(GLOB sources CONFIGURE_DEPENDS *.c)
viewshed_add_test(model SOURCES ${sources} RANKS 1 2 3 4)
viewshed_add_run(model-even-points COMMAND test_model "even_points*" RANKS 5)
viewshed_add_run(model-million-waits
  COMMAND test_model --full --only workers=2 "launch_and_wait*")
