viewshed_add_test(exhaustion SOURCES exhaustion.c scarcity.c)
foreach(function malloc calloc realloc aligned_alloc posix_memalign free mmap munmap pthread_create
    pthread_join)
  target_link_options(test_exhaustion PRIVATE LINKER:--wrap=${function})
endforeach()

viewshed_add_test(growth SOURCES growth.c)
viewshed_add_run(growth COMMAND test_growth --only workers=1 RANKS 2)
