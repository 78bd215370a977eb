viewshed_add_example(align SOURCES main.c score.c sequence.c)
