foreach(stage serial parallel settle)
  viewshed_add_example(rod_${stage} SOURCES rod_${stage}.c)
endforeach()
