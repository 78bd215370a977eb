# Compiler flags for everything in this project. None of them reaches a project that uses it.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
  endif()
  add_compile_options(-g)
else()
  add_compile_options($<$<CONFIG:>:-O3>) # the other project chose no build type
endif()

set(CMAKE_C_STANDARD 11)
add_compile_definitions(_GNU_SOURCE)
# A fused multiply-add rounds differently, and results must not depend on the processor.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off)
if(VIEWSHED_WERROR)
  add_compile_options(-Werror)
endif()

if(VIEWSHED_SANITIZE)
  add_compile_options(
    -fsanitize=${VIEWSHED_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VIEWSHED_SANITIZE})
endif()
