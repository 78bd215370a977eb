set(sources cycle.c deck.c energy.c mesh.c physics.c setup.c)
list(TRANSFORM sources PREPEND ${EXAMPLES}/hydro/)
apps_add(hydro SOURCES hydro.c ${sources})
