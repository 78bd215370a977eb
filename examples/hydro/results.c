#include "hydro/results.h"

#include <inttypes.h>

typedef enum quantity { DENSITY, SPECIFIC_ENERGY, PRESSURE, QUANTITY_COUNT } quantity;

/* A piece's zones are the points of its tile, in the same order. */
static int lay_out(vs_task *task) {
    const quantity wanted = *VS_ARGS_OF(quantity, task);
    const vs_view tile = VS_VIEW(double, task, 0);
    const double *mass = VS_DATA(const double, task, 1), *volume = VS_DATA(const double, task, 2);
    const double *energy = VS_DATA(const double, task, 3);
    const double *pressure = VS_DATA(const double, task, 4);
    int64_t z = vs_task_bounds(task, 1).lo[0];
    for (int64_t j = tile.box.lo[0]; j < tile.box.hi[0]; j++)
        for (int64_t i = tile.box.lo[1]; i < tile.box.hi[1]; i++, z++) {
            const double all[] = {density_of(mass[z], volume[z]),
                                  specific_energy(energy[z], mass[z]), pressure[z]};
            VS_AT2(double, tile, j, i) = all[wanted];
        }
    return 0;
}

static void visit_zones(hydro *h, quantity wanted, chunk_visitor visit, output *out) {
    const mesh *m = &h->problem.deck.mesh;
    vs_box bounds = vs_box2(0, m->zones[Y], 0, m->zones[X]);
    vs_region *grid = vs_region_create(h->runtime, "grid", bounds);
    vs_field *values = vs_field_create(grid, "values", VS_DOUBLE);
    vs_partition *tiles = vs_partition_tiles(grid, (int64_t[]){m->pieces[Y], m->pieces[X]});
    VS_LAUNCH(h->runtime, lay_out, vs_write(values, tiles), vs_read(h->mass, h->zones),
              vs_read(h->volume, h->zones), vs_read(h->energy, h->zones),
              vs_read(h->pressure, h->zones), VS_ARGS(wanted));
    visit_chunks(h->runtime, values, grid, bounds, sizeof(double), visit, out);
    vs_partition_destroy(tiles);
    vs_field_destroy(values);
    vs_region_destroy(grid);
}

/* ---- The table ---- */

static void print_numbered(const void *values, int64_t first, int64_t count, void *out) {
    for (int64_t z = 0; z < count; z++)
        output_print(out, "%5" PRId64 "%18.8e\n", first + z + 1, ((const double *)values)[z]);
}

void hydro_write_table(hydro *h, output *out) {
    static const char *const names[QUANTITY_COUNT] = {"zr", "ze", "zp"};
    if (!out->path) return;
    for (quantity q = DENSITY; q < QUANTITY_COUNT; q++) {
        output_print(out, "#  %s\n", names[q]);
        visit_zones(h, q, print_numbered, out);
    }
    output_close(out);
}

/* ---- VTK ---- */

static void print_vector(output *out, vec2 v) { output_print(out, "%.17g %.17g 0\n", v[X], v[Y]); }

static void print_positions(const void *points, int64_t first, int64_t count, void *out) {
    (void)first;
    for (int64_t p = 0; p < count; p++)
        print_vector(out, ((const point_state *)points)[p].position);
}

static void print_velocities(const void *points, int64_t first, int64_t count, void *out) {
    (void)first;
    for (int64_t p = 0; p < count; p++)
        print_vector(out, ((const point_state *)points)[p].velocity);
}

static void visit_points(hydro *h, chunk_visitor visit, output *out) {
    visit_chunks(h->runtime, h->points, h->all_points, vs_region_bounds(h->all_points),
                 sizeof(point_state), visit, out);
}

static int corners_of(const mesh *m, int64_t row_by_row, vertex corners[MAX_CORNERS]) {
    return mesh_corners(m, (grid_place){row_by_row % m->zones[X], row_by_row / m->zones[X]},
                        corners);
}

/* The links never change, so the rank that writes takes them from the formulas. */
static void print_polygons(const mesh *m, output *out) {
    enum { VTK_TRIANGLE = 5, VTK_POLYGON = 7, VTK_QUAD = 9 };
    const int64_t zones = mesh_end(m, ZONES);
    const mesh_piece any = mesh_piece_at(m, 0);
    vertex corners[MAX_CORNERS];
    output_print(out, "CELLS %" PRId64 " %" PRId64 "\n", zones, zones + mesh_end(m, SIDES));
    for (int64_t z = 0; z < zones; z++) {
        int count = corners_of(m, z, corners);
        output_print(out, "%d", count);
        for (int k = 0; k < count; k++)
            output_print(out, " %" PRId64, mesh_point_number(m, &any, corners[k]));
        output_print(out, "\n");
    }
    output_print(out, "CELL_TYPES %" PRId64 "\n", zones);
    for (int64_t z = 0; z < zones; z++) {
        int count = corners_of(m, z, corners);
        output_print(out, "%d\n", count == 3 ? VTK_TRIANGLE : count == 4 ? VTK_QUAD : VTK_POLYGON);
    }
}

void hydro_write_vtk(hydro *h, output *out) {
    static const char *const names[QUANTITY_COUNT] = {"density", "energy", "pressure"};
    if (!out->path) return;
    const mesh *m = &h->problem.deck.mesh;
    const int64_t points = mesh_end(m, PRIVATE_POINTS);
    output_print(out, "# vtk DataFile Version 3.0\nhydro at cycle %" PRId64 ", time %.6e\n",
                 h->clock.cycle, h->clock.time);
    output_print(out, "ASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS %" PRId64 " double\n", points);
    visit_points(h, print_positions, out);
    if (out->stream) print_polygons(m, out);

    output_print(out, "POINT_DATA %" PRId64 "\nVECTORS velocity double\n", points);
    visit_points(h, print_velocities, out);
    output_print(out, "CELL_DATA %" PRId64 "\n", mesh_end(m, ZONES));
    for (quantity q = DENSITY; q < QUANTITY_COUNT; q++) {
        output_print(out, "SCALARS %s double 1\nLOOKUP_TABLE default\n", names[q]);
        visit_zones(h, q, output_each_double, out);
    }
    output_close(out);
}
