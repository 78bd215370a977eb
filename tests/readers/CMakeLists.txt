if(TARGET examples_common)
  viewshed_add_test(flags SOURCES flags.c LIBRARIES examples_common tests_shell)
  viewshed_add_test(text SOURCES text.c LIBRARIES examples_common tests_shell)
  viewshed_add_test(matrix_market
    SOURCES matrix_market.c fuzz.c LIBRARIES examples_common tests_shell)
endif()
