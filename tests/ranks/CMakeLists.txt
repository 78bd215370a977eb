if(NOT VIEWSHED_ON_RANKS)
  return()
endif()

viewshed_add_test(ranks SOURCES main.c traffic.c memory.c retreat.c LIBRARIES tests_common RANKS 2 4)

viewshed_add_test_program(large-transfer SOURCES large_transfer.c LIBRARIES tests_common)
viewshed_add_run(large-transfer COMMAND test_large-transfer --only workers=1 RANKS 2 LABELS slow)

viewshed_add_test_program(manners SOURCES manners.c LIBRARIES tests_common deps::mpi)
foreach(level single funneled serialized multiple)
  viewshed_add_run(manners-${level} COMMAND test_manners ${level} RANKS 3)
endforeach()
viewshed_add_run(manners-alone COMMAND test_manners alone)

viewshed_add_test_program(mishaps SOURCES mishaps.c LIBRARIES tests_common)
viewshed_add_run(mishaps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mishaps.sh $<TARGET_FILE:test_mishaps>
  LABELS ranks)
