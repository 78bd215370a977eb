# A project that uses an installed Viewshed.
cmake_minimum_required(VERSION 3.22)
project(found C)

find_package(viewshed 0.1 REQUIRED)

add_executable(program ../program.c)
target_link_libraries(program PRIVATE viewshed::viewshed m)

add_executable(program-static ../program.c)
target_link_libraries(program-static PRIVATE viewshed::static)
