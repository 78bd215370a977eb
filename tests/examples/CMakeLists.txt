foreach(example align cg cholesky circuit hydro mergesort pagerank particles stencil treedp trisolve)
  if(TARGET ${example})
    viewshed_add_test(${example}
      SOURCES ${example}.c plain_matrix.c LIBRARIES examples_common OPTIONAL deps::hdf5)
    add_dependencies(test_${example} ${example})
  endif()
endforeach()

set(hydro ${PROJECT_SOURCE_DIR}/examples/hydro)
target_compile_definitions(test_hydro PRIVATE HYDRO="$<TARGET_FILE:hydro>" BLAST="${hydro}/blast.pnt")
viewshed_add_test(hydro_mesh SOURCES hydro_mesh.c ${hydro}/mesh.c ${hydro}/physics.c)
