if(NOT VIEWSHED_HAVE_HDF5)
  viewshed_add_test(checkpoint_unsupported SOURCES test_unsupported.c sample.c)
  return()
endif()

add_compile_definitions(FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/version1.h5")
viewshed_add_test(checkpoint SOURCES test_checkpoint.c sample.c RANKS 1 3 SETTINGS workers=2)
viewshed_add_test(checkpoint_mishaps
  SOURCES test_mishaps.c sample.c LIBRARIES deps::hdf5 SETTINGS workers=1)
target_link_options(test_checkpoint_mishaps PRIVATE LINKER:--wrap=pread)

viewshed_add_test_program(save_sample SOURCES save_sample.c sample.c)
viewshed_add_run(checkpoint_portable
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/portable.sh $<TARGET_FILE:test_save_sample>)
