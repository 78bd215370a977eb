# How the folders under examples/, bench/ and tests/ declare their programs and tests.
#
#   viewshed_add_example(NAME ...)       build/examples/NAME, target NAME; links examples_common
#   viewshed_add_benchmark(NAME ...)     build/bench/NAME, target bench_NAME; links the harness
#   viewshed_add_test_program(NAME ...)  build/tests/NAME, target test_NAME; links tests_common
#   viewshed_add_test(NAME ...)          the same, and runs it: also takes the options of a run
#
#     SOURCES file...     X_mpi.c and X_nompi.c are chosen between, and likewise hdf5 and metis
#     LIBRARIES target... linked, besides the library
#     OPTIONAL target...  linked if they exist; ProgramDependencies.cmake lists them
#
#   viewshed_add_run(NAME COMMAND target-or-file argument... ...)  a test that runs a command
#
#     RANKS n...          1 (the default) is the test NAME, with no launcher. Any other n is the
#                         test NAME-nranks, labelled "ranks", and is left out without MPI
#     SETTINGS string     its VIEWSHED_OPTIONS
#     LABELS label...     "slow" keeps it out of the runs with sanitizers and other toolchains
#     PROPERTIES ...      as for set_tests_properties
#
# A test that exits with 77 is skipped. A script starts ranks with "$VIEWSHED_ON_RANKS" N PROGRAM;
# that variable is empty without MPI.

get_filename_component(default_data_dir ${PROJECT_SOURCE_DIR}/../shared/data ABSOLUTE)
set(VIEWSHED_DATA_DIR ${default_data_dir} CACHE PATH "Public matrices and reference outputs")

set(VIEWSHED_ON_RANKS "")
if(VIEWSHED_HAVE_MPI AND MPIEXEC_EXECUTABLE)
  set(VIEWSHED_ON_RANKS ${PROJECT_BINARY_DIR}/on-ranks)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/on-ranks.in ${VIEWSHED_ON_RANKS} @ONLY)
endif()

# Adds every subfolder that has a CMakeLists.txt, common/ first.
function(viewshed_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt" "" OUTPUT_VARIABLE folders)
  if(common IN_LIST folders)
    list(PREPEND folders common)
    list(REMOVE_DUPLICATES folders)
  endif()
  foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
  endforeach()
endfunction()

function(viewshed_add_program target folder name)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;LIBRARIES;OPTIONAL")
  viewshed_select_sources(arg_SOURCES)
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/${folder})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} viewshed m)
  foreach(library IN LISTS arg_OPTIONAL)
    if(TARGET ${library})
      target_link_libraries(${target} PRIVATE ${library})
    endif()
  endforeach()
endfunction()

function(viewshed_add_example name)
  viewshed_add_program(${name} examples ${name} ${ARGN} LIBRARIES examples_common)
endfunction()

function(viewshed_add_benchmark name)
  viewshed_add_program(bench_${name} bench ${name} ${ARGN}
    LIBRARIES bench_common viewshed_internals)
endfunction()

function(viewshed_add_test_program name)
  viewshed_add_program(test_${name} tests ${name} ${ARGN} LIBRARIES tests_common viewshed_internals)
endfunction()

function(viewshed_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ""
    "SOURCES;LIBRARIES;OPTIONAL;RANKS;SETTINGS;LABELS;PROPERTIES")
  viewshed_add_test_program(${name}
    SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES} OPTIONAL ${arg_OPTIONAL})
  viewshed_add_run(${name} COMMAND test_${name}
    RANKS ${arg_RANKS} SETTINGS ${arg_SETTINGS} LABELS ${arg_LABELS} PROPERTIES ${arg_PROPERTIES})
endfunction()

function(viewshed_add_run name)
  if(NOT VIEWSHED_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SETTINGS" "COMMAND;RANKS;LABELS;PROPERTIES")
  list(POP_FRONT arg_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  if(NOT arg_RANKS)
    set(arg_RANKS 1)
  endif()
  set(environment VIEWSHED_OPTIONS=${arg_SETTINGS} VIEWSHED_ON_RANKS=${VIEWSHED_ON_RANKS})

  foreach(ranks IN LISTS arg_RANKS)
    if(ranks EQUAL 1)
      set(test ${name})
      add_test(NAME ${test} COMMAND ${program} ${arg_COMMAND})
    elseif(VIEWSHED_ON_RANKS)
      set(test ${name}-${ranks}ranks)
      add_test(NAME ${test} COMMAND ${VIEWSHED_ON_RANKS} ${ranks} ${program} ${arg_COMMAND})
      set_tests_properties(${test} PROPERTIES LABELS ranks PROCESSORS 2)
    else()
      continue()
    endif()
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120 ${arg_PROPERTIES})
    set_property(TEST ${test} APPEND PROPERTY LABELS ${arg_LABELS})
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT ${environment})
  endforeach()
endfunction()
