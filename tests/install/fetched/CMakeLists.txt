# A project that takes Viewshed from the git repository at REPOSITORY, at the commit TAG.
cmake_minimum_required(VERSION 3.22)
project(fetched C)

include(FetchContent)
FetchContent_Declare(viewshed GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
FetchContent_MakeAvailable(viewshed)

add_executable(program ../program.c)
target_link_libraries(program PRIVATE viewshed::viewshed m)
