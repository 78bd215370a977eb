viewshed_add_test_program(reported SOURCES reported.c)
viewshed_add_run(report COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/report.sh $<TARGET_FILE:test_reported> files)
viewshed_add_run(report-page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/report.sh $<TARGET_FILE:test_reported> page LABELS slow)
