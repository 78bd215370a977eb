# What examples, tests and benchmarks can use. Each is optional, and is there if its target is:
#
#   deps::mpi  deps::hdf5  deps::metis  deps::blas (OpenBLAS and LAPACKE)  deps::starpu
#   deps::openmp  the compiler's own OpenMP
#   deps::libomp  defines LIBOMP_PATH: preloaded, it runs gcc's OpenMP code on LLVM's runtime
#
# Linking deps::NAME defines HAVE_NAME, in capitals.

function(viewshed_add_dependency name)
  string(TOUPPER ${name} upper)
  add_library(deps::${name} INTERFACE IMPORTED)
  target_link_libraries(deps::${name} INTERFACE ${ARGN})
  target_compile_definitions(deps::${name} INTERFACE HAVE_${upper})
endfunction()

if(VIEWSHED_HAVE_MPI)
  viewshed_add_dependency(mpi MPI::MPI_C)
endif()

if(VIEWSHED_HAVE_HDF5)
  viewshed_add_dependency(hdf5 HDF5::HDF5)
endif()

set(VIEWSHED_HAVE_METIS OFF)
if(VIEWSHED_METIS)
  find_path(METIS_INCLUDE_DIR metis.h)
  find_library(METIS_LIBRARY metis)
  if(METIS_INCLUDE_DIR AND METIS_LIBRARY)
    set(VIEWSHED_HAVE_METIS ON)
    viewshed_add_dependency(metis ${METIS_LIBRARY})
    target_include_directories(deps::metis INTERFACE ${METIS_INCLUDE_DIR})
  endif()
endif()

pkg_check_modules(OPENBLAS IMPORTED_TARGET openblas lapacke)
if(OPENBLAS_FOUND)
  viewshed_add_dependency(blas PkgConfig::OPENBLAS)
endif()

if(VIEWSHED_BENCHMARKS)
  find_package(OpenMP COMPONENTS C)
  if(OpenMP_C_FOUND)
    viewshed_add_dependency(openmp OpenMP::OpenMP_C)
  endif()

  find_library(LIBOMP_LIBRARY NAMES libomp.so.5 omp)
  if(OpenMP_C_FOUND AND LIBOMP_LIBRARY)
    viewshed_add_dependency(libomp deps::openmp)
    target_compile_definitions(deps::libomp INTERFACE LIBOMP_PATH="${LIBOMP_LIBRARY}")
  endif()

  pkg_search_module(STARPU IMPORTED_TARGET starpu-1.4 starpu-1.3)
  if(STARPU_FOUND)
    viewshed_add_dependency(starpu PkgConfig::STARPU)
  endif()
endif()

if(VIEWSHED_TESTS)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(NOT CMOCKA_FOUND)
    message(STATUS "Viewshed: no tests, as cmocka is missing")
    set(VIEWSHED_TESTS OFF)
  endif()
endif()
