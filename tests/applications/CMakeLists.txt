set(programs stencil circuit particles mergesort)
if(TARGET cholesky)
  list(APPEND programs cholesky)
endif()

foreach(program IN LISTS programs)
  viewshed_add_test(${program}_example SOURCES ${program}.c everywhere.c LIBRARIES tests_shell)
  add_dependencies(test_${program}_example ${program})
endforeach()
