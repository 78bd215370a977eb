if(NOT TARGET viewshed)
  return()
endif()
viewshed_add_test(analysis_model SOURCES model.c stage.c)
