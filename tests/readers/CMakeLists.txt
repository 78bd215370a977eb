set(examples ${PROJECT_SOURCE_DIR}/examples)
add_library(readers STATIC
  ${examples}/align/sequence.c ${examples}/hydro/deck.c ${examples}/hydro/mesh.c)
target_link_libraries(readers PUBLIC examples_common)

foreach(reader flags text matrix_market fasta deck)
  viewshed_add_test(${reader} SOURCES ${reader}.c LIBRARIES readers)
endforeach()
viewshed_add_test(damaged_files SOURCES damaged_files.c fuzz.c LIBRARIES readers)
