# What the library needs. Sets VIEWSHED_HAVE_MPI and VIEWSHED_HAVE_HDF5.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VIEWSHED_HWLOC REQUIRED IMPORTED_TARGET hwloc)
find_path(VIEWSHED_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(VIEWSHED_HAVE_MPI OFF)
if(VIEWSHED_MPI)
  find_package(MPI COMPONENTS C)
  set(VIEWSHED_HAVE_MPI ${MPI_C_FOUND})
endif()

set(VIEWSHED_HAVE_HDF5 OFF)
if(VIEWSHED_HDF5)
  find_package(HDF5 COMPONENTS C)
  set(VIEWSHED_HAVE_HDF5 ${HDF5_FOUND})
endif()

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
