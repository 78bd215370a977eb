foreach(example pagerank cg)
  if(TARGET ${example})
    viewshed_add_test(${example}
      SOURCES ${example}.c support.c LIBRARIES examples_common tests_shell)
    add_dependencies(test_${example} ${example})
  endif()
endforeach()
