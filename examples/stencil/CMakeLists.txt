if(NOT TARGET viewshed)
  return()
endif()
viewshed_add_example(stencil SOURCES main.c stencil.c kernels.c)
