set(source ${PROJECT_SOURCE_DIR}/examples/hydro)

viewshed_add_test(hydro_mesh
  SOURCES test_mesh.c ${source}/mesh.c ${source}/physics.c LIBRARIES examples_common)
viewshed_add_test(hydro_deck
  SOURCES test_deck.c read_any.c ${source}/deck.c ${source}/mesh.c LIBRARIES examples_common)

function(add_hydro_script name)
  viewshed_add_run(hydro_${name} COMMAND
    bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:hydro> ${source}/blast.pnt)
endfunction()

if(TARGET hydro)
  add_hydro_script(references)
  add_hydro_script(runs)
  if(VIEWSHED_HAVE_HDF5)
    add_hydro_script(restart)
  endif()
endif()
