foreach(name model structure index growth)
  viewshed_add_test(analysis_${name} SOURCES ${name}.c stage.c)
endforeach()
