add_library(bench_common STATIC bench.c child.c machine.c results.c steps.c)
target_include_directories(bench_common PUBLIC .)
target_compile_definitions(bench_common PRIVATE ON_RANKS="${VIEWSHED_ON_RANKS}")
target_link_libraries(bench_common PUBLIC viewshed PRIVATE m)
