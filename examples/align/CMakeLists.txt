viewshed_add_example(align SOURCES align.c cells.c fasta.c)
