cmake_minimum_required(VERSION 3.22)
project(viewshed
  VERSION 0.1.0
  DESCRIPTION "Implicitly parallel tasks on regions, for threads and MPI ranks"
  LANGUAGES C)

option(VIEWSHED_MPI "Run across ranks, if MPI is found" ON)
option(VIEWSHED_HDF5 "Write checkpoints, if HDF5 is found" ON)
option(VIEWSHED_METIS "Partition the examples' graphs with METIS, if it is found" ON)
option(VIEWSHED_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(VIEWSHED_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VIEWSHED_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(VIEWSHED_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(VIEWSHED_WERROR "Treat warnings as errors" OFF)
set(VIEWSHED_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=: address,undefined or thread")

include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
add_subdirectory(src)
if(VIEWSHED_INSTALL)
  include(cmake/Install.cmake)
endif()

if(VIEWSHED_EXAMPLES OR VIEWSHED_TESTS OR VIEWSHED_BENCHMARKS)
  include(cmake/ProgramDependencies.cmake)
  include(cmake/Programs.cmake)
  enable_testing()
  # Build folders go under parts/, which leaves the name examples/NAME to the program.
  add_subdirectory(examples parts/examples)
  if(VIEWSHED_BENCHMARKS)
    add_subdirectory(bench parts/bench)
  endif()
  if(VIEWSHED_TESTS)
    add_subdirectory(tests parts/tests)
  endif()
endif()
