viewshed_add_example(hydro
  SOURCES cycle.c deck.c energy.c main.c mesh.c physics.c restart.c results.c setup.c)
target_compile_options(hydro PRIVATE -fno-math-errno)
