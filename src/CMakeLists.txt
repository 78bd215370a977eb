add_library(viewshed_headers INTERFACE)
target_include_directories(viewshed_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)

# What it takes to include a private header, as "folder/file.h".
add_library(viewshed_internals INTERFACE)
target_include_directories(viewshed_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(viewshed_internals SYSTEM INTERFACE ${VIEWSHED_XXHASH_INCLUDE_DIR})
target_compile_definitions(viewshed_internals INTERFACE XXH_INLINE_ALL)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
viewshed_select_sources(sources)

add_library(viewshed_objects OBJECT ${sources})
set_source_files_properties(report/formats.c PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/report/page.html)
target_link_libraries(viewshed_objects PRIVATE
  viewshed_headers viewshed_internals ${VIEWSHED_DEPENDENCIES})
target_compile_options(viewshed_objects PRIVATE
  -pthread -fno-semantic-interposition -ftls-model=initial-exec)
set_target_properties(viewshed_objects PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)

# This project's programs link the static library. Others see it as viewshed::static, and the
# shared one as viewshed::viewshed.
add_library(viewshed STATIC $<TARGET_OBJECTS:viewshed_objects>)
add_library(viewshed::static ALIAS viewshed)
set_target_properties(viewshed PROPERTIES EXPORT_NAME static)

add_library(viewshed_shared SHARED $<TARGET_OBJECTS:viewshed_objects>)
add_library(viewshed::viewshed ALIAS viewshed_shared)
target_link_options(viewshed_shared PRIVATE LINKER:--as-needed)
set_target_properties(viewshed_shared PROPERTIES
  EXPORT_NAME viewshed
  OUTPUT_NAME viewshed
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} # before 1.0 a minor may break the ABI
  INSTALL_RPATH_USE_LINK_PATH ON)

foreach(library viewshed viewshed_shared)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${VIEWSHED_LINK_LIBRARIES})
  set_target_properties(${library} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
