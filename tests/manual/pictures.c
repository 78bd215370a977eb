/* The code of docs/partitions.md. Its pictures are drawn from what the library answers. */
#include "pictures.h"

#include "common/assertions.h"
#include "svg.h"

#include <string.h>

static vs_field *field_of_digits(vs_region *root, const char *name, const char *digits) {
    vs_field *field = vs_field_create(root, name, VS_INT32);
    for (int64_t i = 0; digits[i]; i++)
        vs_import(field, vs_box1(i, i + 1), &(int32_t){digits[i] - '0'}, NULL);
    return field;
}

static void draw_grid(vs_runtime *rt) {
    vs_region *grid = vs_region_create(rt, "grid", vs_box2(0, 6, 0, 9));
    vs_partition *runs = vs_partition_equal(grid, 4);
    vs_partition *tiles = vs_partition_tiles(grid, (int64_t[]){2, 2});
    vs_partition *halo = vs_partition_grow(tiles, 1);
    vs_partition *rim = vs_partition_difference(halo, tiles);
    vs_partition *next = vs_partition_pick(tiles, (int64_t[]){1, 2, 3, 0}, 4);

    draw_picture("grid.svg", (picture_row[]){{"runs", grid, runs, NULL},
                                             {"tiles", grid, tiles, NULL},
                                             {"halo", grid, halo, NULL},
                                             {"rim", grid, rim, NULL},
                                             {"next", grid, next, NULL},
                                             {0}});
}

static void draw_graph(vs_runtime *rt) {
    const char *names = "012345678", *starts = "001233456778", *ends = "142445268402";
    vs_region *nodes = vs_region_create(rt, "nodes", vs_box1(0, (int64_t)strlen(names)));
    vs_region *edges = vs_region_create(rt, "edges", vs_box1(0, (int64_t)strlen(starts)));
    vs_field *from = field_of_digits(edges, "from", starts),
             *to = field_of_digits(edges, "to", ends);

    vs_partition *own = vs_partition_equal(nodes, 3);
    vs_partition *out = vs_partition_preimage(edges, from, own);
    vs_partition *reach = vs_partition_image(nodes, to, out);
    vs_partition *ghost = vs_partition_difference(reach, own);

    draw_picture("graph.svg", (picture_row[]){{"own: nodes", nodes, own, names},
                                              {"out: edges, showing from", edges, out, starts},
                                              {"out again, showing to", edges, out, ends},
                                              {"reach: nodes", nodes, reach, names},
                                              {"ghost: nodes", nodes, ghost, names},
                                              {0}});
}

static void draw_regroup(vs_runtime *rt) {
    const char *keys = "201102210020";
    char names[] = "abcdefghijkl", moved_keys[sizeof names];
    vs_box all = vs_box1(0, (int64_t)strlen(names));
    vs_region *particles = vs_region_create(rt, "particles", all);
    vs_field *cell = field_of_digits(particles, "cell", keys);
    vs_field *name = vs_field_create(particles, "name", VS_INT8);
    vs_import(name, all, names, NULL);

    vs_partition *scattered = vs_partition_by_colour(particles, cell, 3);
    vs_partition *grouped = vs_regroup(scattered, cell, 3, (vs_field *[]){cell, name}, 2, NULL);

    char moved_names[sizeof names];
    vs_export(name, all, moved_names, NULL);
    for (int64_t i = 0; i < all.hi[0]; i++) {
        int32_t key = 0;
        vs_export(cell, vs_box1(i, i + 1), &key, NULL);
        moved_keys[i] = (char)('0' + key);
    }
    draw_picture("regroup.svg",
                 (picture_row[]){{"scattered, showing cell", particles, scattered, keys},
                                 {"scattered, showing name", particles, scattered, names},
                                 {"grouped, showing cell", particles, grouped, moved_keys},
                                 {"grouped, showing name", particles, grouped, moved_names},
                                 {0}});
}

void draw_pictures(void) {
    vs_runtime *rt = vs_start("workers=1");
    draw_grid(rt);
    draw_graph(rt);
    draw_regroup(rt);
    assert_int_equal(vs_stop(rt), VS_OK);
}
