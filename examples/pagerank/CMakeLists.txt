viewshed_add_example(pagerank SOURCES main.c podium.c ranking.c)
