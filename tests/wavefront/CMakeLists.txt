viewshed_add_test(wavefront_levels SOURCES levels.c RANKS 1 2 4)
viewshed_add_test(wavefront_refusals SOURCES refusals.c)
viewshed_add_test(wavefront_checked SOURCES checked.c)

viewshed_add_test(wavefront_property SOURCES property.c random_loop.c)
viewshed_add_run(wavefront_property-checked COMMAND test_wavefront_property 20 500 SETTINGS check=on)
foreach(ranks 2 3 4)
  viewshed_add_run(wavefront_property COMMAND test_wavefront_property 20 ${ranks}000 RANKS ${ranks})
endforeach()
