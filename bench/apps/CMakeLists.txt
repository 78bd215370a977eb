# Each application has a subfolder, whose CMakeLists.txt says
#
#   apps_add(NAME SOURCES file... LIBRARIES target... OPTIONAL target...)
#
# and one of whose sources defines `void add_NAME_cases(void)`. An application whose LIBRARIES are
# not all there is left out. Sources include an example's headers as "NAME/file.h", and list the
# example's own sources, under ${EXAMPLES}, so that every system's kernels get the same flags.
set(EXAMPLES ${PROJECT_SOURCE_DIR}/examples)

viewshed_add_benchmark(apps
  SOURCES main.c timing.c LIBRARIES examples_common)
target_include_directories(bench_apps PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

function(apps_add name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;OPTIONAL")
  foreach(library IN LISTS arg_LIBRARIES)
    if(NOT TARGET ${library})
      return()
    endif()
  endforeach()
  foreach(library IN LISTS arg_OPTIONAL)
    list(APPEND arg_LIBRARIES $<TARGET_NAME_IF_EXISTS:${library}>)
  endforeach()
  viewshed_select_sources(arg_SOURCES)
  target_sources(bench_apps PRIVATE ${arg_SOURCES})
  target_link_libraries(bench_apps PRIVATE ${arg_LIBRARIES})
  set_property(TARGET bench_apps APPEND_STRING PROPERTY APPLICATIONS " X(${name})")
endfunction()

viewshed_add_subfolders()

get_property(applications TARGET bench_apps PROPERTY APPLICATIONS)
file(CONFIGURE OUTPUT applications.h CONTENT "#define APPLICATIONS(X)${applications}\n")
