# What the library needs. Sets VIEWSHED_HAVE_MPI, VIEWSHED_HAVE_HDF5 and two lists:
#
#   VIEWSHED_DEPENDENCIES    the targets to compile with
#   VIEWSHED_LINK_LIBRARIES  the same as plain files, so that a program which links the installed
#                            static library need not find them, and gets the same MPI

find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEWSHED_HWLOC REQUIRED IMPORTED_TARGET hwloc)
find_path(VIEWSHED_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(VIEWSHED_DEPENDENCIES PkgConfig::VIEWSHED_HWLOC)
set(VIEWSHED_LINK_LIBRARIES ${VIEWSHED_HWLOC_LINK_LIBRARIES} -pthread -lm)

set(VIEWSHED_HAVE_MPI OFF)
if(VIEWSHED_MPI)
  find_package(MPI COMPONENTS C)
  if(MPI_C_FOUND)
    set(VIEWSHED_HAVE_MPI ON)
    list(APPEND VIEWSHED_DEPENDENCIES MPI::MPI_C)
    list(APPEND VIEWSHED_LINK_LIBRARIES ${MPI_C_LIBRARIES})
  endif()
endif()

set(VIEWSHED_HAVE_HDF5 OFF)
if(VIEWSHED_HDF5)
  find_package(HDF5 COMPONENTS C)
  if(HDF5_FOUND)
    set(VIEWSHED_HAVE_HDF5 ON)
    list(APPEND VIEWSHED_DEPENDENCIES HDF5::HDF5)
    list(APPEND VIEWSHED_LINK_LIBRARIES ${HDF5_C_LIBRARIES})
  endif()
endif()
message(STATUS "Viewshed: MPI ${VIEWSHED_HAVE_MPI}, HDF5 ${VIEWSHED_HAVE_HDF5}")

# Drops from a list of sources those that do not fit the dependencies: X_mpi.c is compiled with MPI
# and X_nompi.c without it, and likewise for hdf5 and metis.
function(viewshed_select_sources list)
  foreach(dependency mpi hdf5 metis)
    string(TOUPPER ${dependency} upper)
    if(VIEWSHED_HAVE_${upper})
      list(FILTER ${list} EXCLUDE REGEX "_no${dependency}\\.c$")
    else()
      list(FILTER ${list} EXCLUDE REGEX "_${dependency}\\.c$")
    endif()
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()
