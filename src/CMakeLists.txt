add_library(viewshed_headers INTERFACE)
target_include_directories(viewshed_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)

# What it takes to include a private header, as "folder/file.h".
add_library(viewshed_internals INTERFACE)
target_include_directories(viewshed_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(viewshed_internals SYSTEM INTERFACE ${VIEWSHED_XXHASH_INCLUDE_DIR})
target_compile_definitions(viewshed_internals INTERFACE XXH_INLINE_ALL)

if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/launch/launch.c)
  file(GLOB awaited CONFIGURE_DEPENDS launch/*.c)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.c)
viewshed_select_sources(sources)

set(dependencies PkgConfig::VIEWSHED_HWLOC Threads::Threads m)
if(VIEWSHED_HAVE_MPI)
  list(APPEND dependencies MPI::MPI_C)
endif()
if(VIEWSHED_HAVE_HDF5)
  list(APPEND dependencies HDF5::HDF5)
endif()

add_library(viewshed_objects OBJECT ${sources})
target_link_libraries(viewshed_objects PRIVATE viewshed_headers viewshed_internals ${dependencies})
target_compile_options(viewshed_objects PRIVATE -fno-semantic-interposition)
set_target_properties(viewshed_objects PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)

add_library(viewshed STATIC $<TARGET_OBJECTS:viewshed_objects>)
add_library(viewshed_shared SHARED $<TARGET_OBJECTS:viewshed_objects>)
foreach(library viewshed viewshed_shared)
  target_link_libraries(${library} PUBLIC viewshed_headers PRIVATE ${dependencies})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME viewshed)
endforeach()
