# The installed libraries, headers, CMake package and viewshed.pc, and a .deb of them.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS viewshed viewshed_shared EXPORT viewshed
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
file(GLOB headers CONFIGURE_DEPENDS include/*.h)
if(NOT VIEWSHED_HAVE_MPI)
  list(FILTER headers EXCLUDE REGEX "_mpi\\.h$")
endif()
install(FILES ${headers} TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/viewshed)
install(EXPORT viewshed NAMESPACE viewshed:: FILE viewshed-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(viewshed-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/viewshed-config-version.cmake DESTINATION ${package_dir})

# viewshed.pc finds the headers from where it is, so the prefix can be chosen at install time.
file(RELATIVE_PATH libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN VIEWSHED_LINK_LIBRARIES " " private_libraries)
configure_file(cmake/viewshed.pc.in viewshed.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/viewshed.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Viewshed developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
