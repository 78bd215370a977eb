/* Makes the regions and partitions, and has each piece generate its own part of the problem. */
#include "hydro/piece.h"

#include <inttypes.h>

static const double SLACK = 1e-12; /* in finding walls and the subregion */

typedef struct numbering {
    mesh mesh;
    series series;
} numbering;

static int list_run(vs_task *task) {
    const numbering *n = VS_ARGS_OF(numbering, task);
    vs_range *runs = VS_DATA(vs_range, task, 0);
    VS_FOR_POINTS (piece, task, 0) runs[piece] = mesh_piece_at(&n->mesh, piece).numbers[n->series];
    return 0;
}

/* The partition that gives each piece its run of a series. No rank lists more than its own. */
static vs_partition *partition_runs(hydro *h, vs_region *parent, series which) {
    const numbering n = {h->problem.deck.mesh, which};
    int64_t count = mesh_piece_count(&n.mesh);
    vs_region *pieces = vs_region_create(h->runtime, "pieces", vs_box1(0, count));
    vs_field *runs = vs_field_create_sized(pieces, "run", sizeof(vs_range), _Alignof(vs_range));
    vs_partition *each = vs_partition_equal(pieces, count);
    VS_LAUNCH(h->runtime, list_run, vs_write(runs, each), VS_ARGS(n));
    vs_partition *result = vs_partition_image_ranges(parent, runs, each);
    vs_partition_destroy(each);
    vs_field_destroy(runs);
    vs_region_destroy(pieces);
    return result;
}

/* ---- Zones and sides ---- */

static gas_state first_gas(const deck *deck, vec2 centre) {
    for (int axis = X; axis <= Y; axis++)
        if (centre[axis] < deck->subregion[0][axis] - SLACK ||
            centre[axis] > deck->subregion[1][axis] + SLACK)
            return deck->outside;
    return deck->inside;
}

static int generate_zones(vs_task *task) {
    const deck *deck = &VS_ARGS_OF(problem, task)->deck;
    const mesh *m = &deck->mesh;
    uint8_t *corners = VS_DATA(uint8_t, task, 0);
    double *mass = VS_DATA(double, task, 1), *volume = VS_DATA(double, task, 2);
    double *energy = VS_DATA(double, task, 3), *mass_share = VS_DATA(double, task, 4);
    int64_t *start = VS_DATA(int64_t, task, 5);

    const mesh_piece piece = mesh_piece_at(m, vs_task_piece(task));
    int64_t side = piece.numbers[SIDES].lo;
    VS_FOR_POINTS (z, task, 0) {
        grid_place place = mesh_zone_place(&piece, z);
        vertex vertices[MAX_CORNERS];
        polygon shape = {.corners = mesh_corners(m, place, vertices)};
        for (int k = 0; k < shape.corners; k++) shape.at[k] = mesh_position(m, vertices[k]);
        geometry size;
        if (!measure_polygon(&shape, &size) || !isfinite(size.volume))
            return vs_task_fail(task, "zone %" PRId64 " is too small or too large to have a volume",
                                mesh_deck_number(m, place));

        gas_state gas = first_gas(deck, size.centre);
        corners[z] = (uint8_t)shape.corners;
        volume[z] = size.volume;
        mass[z] = gas.density * size.volume;
        energy[z] = gas.specific_energy * mass[z];
        for (int k = 0; k < shape.corners; k++, side++) {
            start[side] = mesh_point_number(m, &piece, vertices[k]);
            mass_share[side] = size.side_area[k] / size.area;
        }
    }
    return 0;
}

static void create_zones(hydro *h) {
    const mesh *m = &h->problem.deck.mesh;
    vs_region *zones = vs_region_create(h->runtime, "zones", vs_box1(0, mesh_end(m, ZONES)));
    h->corners = vs_field_create(zones, "corners", VS_UINT8);
    h->mass = vs_field_create(zones, "mass", VS_DOUBLE);
    h->volume = vs_field_create(zones, "volume", VS_DOUBLE);
    h->energy = vs_field_create(zones, "energy", VS_DOUBLE);
    h->work_rate = vs_field_create(zones, "work_rate", VS_DOUBLE);
    h->pressure = vs_field_create(zones, "pressure", VS_DOUBLE);
    h->crossing_time = vs_field_create(zones, "crossing_time", VS_DOUBLE);
    h->zones = partition_runs(h, zones, ZONES);

    vs_region *sides = vs_region_create(h->runtime, "sides", vs_box1(0, mesh_end(m, SIDES)));
    h->start = vs_field_create(sides, "start", VS_INT64);
    h->mass_share = vs_field_create(sides, "mass_share", VS_DOUBLE);
    h->force = vs_field_create_sized(sides, "force", sizeof(vec2), _Alignof(vec2));
    h->sides = partition_runs(h, sides, SIDES);

    VS_LAUNCH(h->runtime, generate_zones, vs_write(h->corners, h->zones),
              vs_write(h->mass, h->zones), vs_write(h->volume, h->zones),
              vs_write(h->energy, h->zones), vs_write(h->mass_share, h->sides),
              vs_write(h->start, h->sides), VS_ARGS(h->problem));
}

/* ---- Points ---- */

static point_state first_point(const deck *deck, vec2 position) {
    point_state point = {.position = position};
    double radius = length(position);
    if (radius > 0) point.velocity = deck->radial_speed * position / radius;
    for (int axis = X; axis <= Y; axis++)
        for (int64_t k = 0; k < deck->walls[axis].count; k++)
            if (fabs(position[axis] - deck->walls[axis].at[k]) < SLACK) point.walls |= 1U << axis;
    return point;
}

static int generate_points(vs_task *task) {
    const problem *p = VS_ARGS_OF(problem, task);
    const mesh *m = &p->deck.mesh;
    point_state *private_points = VS_DATA(point_state, task, 0);
    point_state *shared_points = VS_DATA(point_state, task, 1);

    const mesh_piece piece = mesh_piece_at(m, vs_task_piece(task));
    for (int64_t j = piece.owned_sites.j.lo; j < piece.owned_sites.j.hi; j++)
        for (int64_t i = piece.owned_sites.i.lo; i < piece.owned_sites.i.hi; i++)
            for (vertex v = {i, j, 0}; v.which < mesh_site_points(m, i, j); v.which++) {
                int64_t number = mesh_point_number(m, &piece, v);
                point_state *points = is_private(p, number) ? private_points : shared_points;
                points[number] = first_point(&p->deck, mesh_position(m, v));
            }
    return 0;
}

static void create_points(hydro *h) {
    int64_t first_private = h->problem.first_private;
    int64_t end = mesh_end(&h->problem.deck.mesh, PRIVATE_POINTS);
    vs_region *all = h->all_points = vs_region_create(h->runtime, "points", vs_box1(0, end));
    h->points = vs_field_create_sized(all, "points", sizeof(point_state), _Alignof(point_state));
    h->loads = vs_field_create_sized(all, "loads", sizeof(point_load), _Alignof(point_load));

    vs_region *of_several = vs_region_box(all, vs_box1(0, first_private));
    vs_region *of_one = vs_region_box(all, vs_box1(first_private, end));
    h->private_points = partition_runs(h, of_one, PRIVATE_POINTS);
    h->shared_points = partition_runs(h, of_several, SHARED_POINTS);
    h->ghost_points = vs_partition_image(of_several, h->start, h->sides);

    VS_LAUNCH(h->runtime, generate_points, vs_write(h->points, h->private_points),
              vs_write(h->points, h->shared_points), VS_ARGS(h->problem));
}

/* ---- The whole ---- */

static void fold_loads(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_load((point_load *)values + i, ((const point_load *)contributions)[i]);
}

/* Pieces agree on the cycle and the time, so this is a minimum over their steps. */
static void fold_clocks(void *values, const void *contributions, size_t count) {
    hydro_clock *kept = values;
    const hydro_clock *offered = contributions;
    for (size_t i = 0; i < count; i++)
        if (offered[i].step < kept[i].step) kept[i] = offered[i];
}

static void fold_energies(void *values, const void *contributions, size_t count) {
    energies *sum = values;
    const energies *part = contributions;
    for (size_t i = 0; i < count; i++) {
        sum[i].internal += part[i].internal;
        sum[i].kinetic += part[i].kinetic;
        sum[i].drawn += part[i].drawn;
    }
}

static void create_operators(hydro *h) {
    const point_load no_load = {.mass = 0};
    const hydro_clock no_limit = {.step = INFINITY};
    const energies none = {0};
    h->add_loads = vs_operator_create(h->runtime, "add", sizeof no_load, &no_load, fold_loads);
    h->shortest_step =
        vs_operator_create(h->runtime, "min step", sizeof no_limit, &no_limit, fold_clocks);
    h->add_energies = vs_operator_create(h->runtime, "add", sizeof none, &none, fold_energies);
}

double hydro_bytes(const mesh *m) {
    const double zone = 1 + 6 * sizeof(double);
    const double side = sizeof(int64_t) + sizeof(double) + sizeof(vec2);
    const double point = sizeof(point_state) + sizeof(point_load);
    return zone * (double)mesh_end(m, ZONES) + side * (double)mesh_end(m, SIDES) +
           point * (double)mesh_end(m, PRIVATE_POINTS);
}

int64_t hydro_default_pieces(const mesh *m) {
    enum { ZONES_PER_PIECE = 2048 }; /* a piece then fits a core's own cache */
    int64_t pieces = 1;
    while (pieces < VS_MAX_PIECES && pieces * ZONES_PER_PIECE < mesh_end(m, ZONES)) pieces *= 2;
    return pieces;
}

hydro hydro_create(vs_runtime *runtime, const deck *deck, int64_t pieces) {
    hydro h = {.runtime = runtime, .problem.deck = *deck};
    h.clock.step = smaller(deck->first_step, deck->longest_step);
    mesh_cut(&h.problem.deck.mesh, pieces);
    h.problem.first_private = mesh_end(&h.problem.deck.mesh, SHARED_POINTS);
    create_operators(&h);
    create_zones(&h);
    create_points(&h);
    return h;
}
