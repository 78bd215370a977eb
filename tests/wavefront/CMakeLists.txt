set(examples ${PROJECT_SOURCE_DIR}/examples)

viewshed_add_test(wavefront_levels SOURCES levels.c RANKS 1 2 4)
viewshed_add_test(wavefront_refusals SOURCES refusals.c)
viewshed_add_test(wavefront_checked SOURCES checked.c)

viewshed_add_test(wavefront_property SOURCES property.c random_loop.c)
target_include_directories(test_wavefront_property PRIVATE ${examples})
viewshed_add_run(wavefront_property-checked COMMAND test_wavefront_property 20 500 SETTINGS check=on)
foreach(ranks 2 3 4)
  viewshed_add_run(wavefront_property COMMAND test_wavefront_property 20 ${ranks}000 RANKS ${ranks})
endforeach()

if(TARGET examples_common)
  viewshed_add_test(wavefront_fasta
    SOURCES fasta.c ${examples}/align/fasta.c LIBRARIES examples_common tests_shell)
  viewshed_add_test(wavefront_examples SOURCES examples.c LIBRARIES examples_common tests_shell)
  add_dependencies(test_wavefront_examples treedp align trisolve)
endif()
