# The library and three examples are built once more, against SimGrid's MPI, as modules that its
# launcher loads once for each simulated rank.
find_program(SMPIRUN smpirun)
find_library(SIMGRID_LIBRARY simgrid)
find_path(SMPI_INCLUDE_DIR smpi.h PATH_SUFFIXES smpi)
if(NOT SMPIRUN OR NOT SIMGRID_LIBRARY OR NOT SMPI_INCLUDE_DIR OR VIEWSHED_SANITIZE)
  message(STATUS "Viewshed: the scaling benchmark is left out; it needs SimGrid and no sanitizer")
  return()
endif()

set(VIEWSHED_HAVE_MPI ON)
set(VIEWSHED_HAVE_HDF5 OFF)
set(VIEWSHED_HAVE_METIS OFF)
file(GLOB sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/*/*.c ${PROJECT_SOURCE_DIR}/examples/common/*.c)
viewshed_select_sources(sources)
add_library(simulated STATIC ${sources} probe.c)
target_include_directories(simulated PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_include_directories(simulated SYSTEM PRIVATE ${SMPI_INCLUDE_DIR})
target_link_libraries(simulated
  PUBLIC viewshed_headers ${SIMGRID_LIBRARY} PkgConfig::VIEWSHED_HWLOC m PRIVATE viewshed_internals)
target_compile_options(simulated PUBLIC -O2 -g0 -ffunction-sections -fvisibility=hidden)
set_target_properties(simulated PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)

set(probed example_start meter_step meter_end vs__idle sched_yield
  vs__transport_start vs__transport_collect vs__transport_probe)
list(TRANSFORM probed PREPEND "LINKER:--wrap=")

viewshed_add_benchmark(scaling SOURCES main.c)
target_compile_definitions(bench_scaling PRIVATE SMPIRUN="${SMPIRUN}"
  MODULES="${CMAKE_CURRENT_BINARY_DIR}" PLATFORM="${CMAKE_CURRENT_SOURCE_DIR}/cluster.xml")

foreach(application stencil circuit hydro upset)
  file(GLOB own CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${application}/*.c ${application}.c)
  add_library(simulated_${application} MODULE ${own})
  target_compile_definitions(simulated_${application} PRIVATE main=example_main)
  target_link_libraries(simulated_${application} PRIVATE simulated)
  target_link_options(simulated_${application} PRIVATE ${probed}
    LINKER:--undefined=main LINKER:--gc-sections LINKER:-Bsymbolic LINKER:--strip-all)
  set_target_properties(simulated_${application} PROPERTIES
    PREFIX "" OUTPUT_NAME ${application} EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(bench_scaling simulated_${application})
endforeach()
