set(source ${PROJECT_SOURCE_DIR}/examples/hydro)

viewshed_add_test(hydro_mesh
  SOURCES test_mesh.c ${source}/mesh.c ${source}/physics.c LIBRARIES examples_common)
viewshed_add_test(hydro_deck
  SOURCES test_deck.c read_any.c ${source}/deck.c ${source}/mesh.c LIBRARIES examples_common)

viewshed_add_test(hydro SOURCES test_runs.c LIBRARIES tests_shell OPTIONAL deps::hdf5)
target_compile_definitions(test_hydro PRIVATE
  HYDRO="$<TARGET_FILE:hydro>" BLAST="${source}/blast.pnt")
add_dependencies(test_hydro hydro)
