viewshed_add_example(pagerank SOURCES main.c edges.c podium.c ranking.c)
