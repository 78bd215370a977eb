#include "hydro/mesh.h"

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t size_of(vs_range r) { return r.hi > r.lo ? r.hi - r.lo : 0; }
static vs_range before(vs_range r) { return (vs_range){0, r.lo}; }
static vs_range run(int64_t first, int64_t count) { return (vs_range){first, first + count}; }

static bool holds(block b, vertex v) {
    return b.i.lo <= v.i && v.i < b.i.hi && b.j.lo <= v.j && v.j < b.j.hi;
}

/* ---- Pieces ---- */

/* Takes the grid of pieces if it has more of them than the present one, or shorter cuts. */
static void consider(mesh *m, int64_t across, int64_t up) {
    across = least(across, m->zones[X]);
    up = least(up, m->zones[Y]);
    int64_t gain = across * up - mesh_piece_count(m);
    int64_t longer = (across - m->pieces[X]) * m->zones[Y] + (up - m->pieces[Y]) * m->zones[X];
    if (gain > 0 || (gain == 0 && longer < 0)) {
        m->pieces[X] = across;
        m->pieces[Y] = up;
    }
}

void mesh_cut(mesh *m, int64_t wanted) {
    m->pieces[X] = m->pieces[Y] = 1;
    for (int64_t few = 1; few * few <= wanted; few++) {
        consider(m, few, wanted / few);
        consider(m, wanted / few, few);
    }
}

int64_t mesh_piece_count(const mesh *m) { return m->pieces[X] * m->pieces[Y]; }

/* The zones of the k-th piece along an axis, cut as vs_partition_tiles cuts them. */
static vs_range strip(const mesh *m, int axis, int64_t k) {
    int64_t narrow = m->zones[axis] / m->pieces[axis], wide = m->zones[axis] % m->pieces[axis];
    return run(k * narrow + least(k, wide), narrow + (k < wide));
}

/* The first piece along an axis that touches a line of sites. */
static int64_t owning_strip(const mesh *m, int axis, int64_t site) {
    int64_t narrow = m->zones[axis] / m->pieces[axis], wide = m->zones[axis] % m->pieces[axis];
    int64_t zone = site > 0 ? site - 1 : 0;
    return zone < wide * (narrow + 1) ? zone / (narrow + 1) : (zone - wide) / narrow;
}

/* ---- Counting ---- */

/* How many of these lines of sites are not on the border. */
static int64_t inner_lines(const mesh *m, int axis, vs_range lines) {
    return size_of((vs_range){lines.lo + (lines.lo == 0), least(lines.hi, m->zones[axis])});
}

/* The points of a block of sites, without a pie's origin, and without some of the columns and rows
 * along which the mesh is cut. */
static int64_t points_off_cuts(const mesh *m, block sites, int64_t columns, int64_t rows) {
    if (m->kind == MESH_PIE && sites.j.lo == 0) sites.j.lo = 1;
    int64_t count = (size_of(sites.i) - columns) * (size_of(sites.j) - rows);
    if (m->kind != MESH_HEX) return count;
    return count + (inner_lines(m, X, sites.i) - columns) * (inner_lines(m, Y, sites.j) - rows);
}

static int64_t points_in(const mesh *m, block sites) { return points_off_cuts(m, sites, 0, 0); }

/* The points of a block whose sites come before that of `v`, row by row. */
static int64_t points_before(const mesh *m, block sites, vertex v) {
    block rows = {sites.i, {sites.j.lo, least(v.j, sites.j.hi)}};
    block row = {{sites.i.lo, least(v.i, sites.i.hi)}, {v.j, least(v.j + 1, sites.j.hi)}};
    return points_in(m, rows) + points_in(m, row);
}

static int64_t zones_in(block zones) { return size_of(zones.i) * size_of(zones.j); }

static int64_t sides_in(const mesh *m, block zones) {
    int64_t count = 4 * zones_in(zones);
    if (m->kind == MESH_PIE && zones.j.lo == 0 && zones.j.hi > 0) count -= size_of(zones.i);
    if (m->kind == MESH_HEX) /* one more for an inner site at the lower left or the upper right */
        for (int64_t shift = 0; shift <= 1; shift++)
            count += inner_lines(m, X, run(zones.i.lo + shift, size_of(zones.i))) *
                     inner_lines(m, Y, run(zones.j.lo + shift, size_of(zones.j)));
    return count;
}

/* The pieces before a block are the rows below it, and the part of its own rows to its left. */
static block below(block b, int64_t width) { return (block){{0, width}, before(b.j)}; }
static block left_of(block b) { return (block){before(b.i), b.j}; }

static void number_zones(const mesh *m, mesh_piece *piece) {
    block own = piece->zones, lower = below(own, m->zones[X]), left = left_of(own);
    piece->numbers[ZONES] = run(zones_in(lower) + zones_in(left), zones_in(own));
    piece->numbers[SIDES] = run(sides_in(m, lower) + sides_in(m, left), sides_in(m, own));
}

static void number_points(const mesh *m, mesh_piece *piece, int64_t column, int64_t row) {
    const int64_t width = m->zones[X] + 1, cuts = m->pieces[X] - 1, origin = m->kind == MESH_PIE;
    const block all = {{0, width}, {0, m->zones[Y] + 1}}, owned = piece->owned_sites;
    int64_t all_shared =
        origin + points_in(m, all) - points_off_cuts(m, all, cuts, m->pieces[Y] - 1);

    int64_t owned_before = points_in(m, below(owned, width)) + points_in(m, left_of(owned));
    int64_t private_before = points_off_cuts(m, below(owned, width), cuts, row) +
                             points_off_cuts(m, left_of(piece->private_sites), column, 0);
    int64_t private_count = points_in(m, piece->private_sites);

    piece->numbers[PRIVATE_POINTS] = run(all_shared + private_before, private_count);
    piece->numbers[SHARED_POINTS] =
        run(origin + owned_before - private_before, points_in(m, owned) - private_count);
    if (column == 0 && row == 0) piece->numbers[SHARED_POINTS].lo = 0;
}

mesh_piece mesh_piece_at(const mesh *m, int64_t index) {
    int64_t column = index % m->pieces[X], row = index / m->pieces[X];
    vs_range i = strip(m, X, column), j = strip(m, Y, row);
    block owned = {{i.lo + (i.lo > 0), i.hi + 1}, {j.lo + (j.lo > 0), j.hi + 1}};
    mesh_piece piece = {.zones = {i, j}, .owned_sites = owned, .private_sites = owned};
    piece.private_sites.i.hi -= i.hi < m->zones[X];
    piece.private_sites.j.hi -= j.hi < m->zones[Y];
    number_zones(m, &piece);
    number_points(m, &piece, column, row);
    return piece;
}

int64_t mesh_end(const mesh *m, series which) {
    return mesh_piece_at(m, mesh_piece_count(m) - 1).numbers[which].hi;
}

grid_place mesh_zone_place(const mesh_piece *piece, int64_t zone) {
    int64_t index = zone - piece->numbers[ZONES].lo, width = piece->zones.i.hi - piece->zones.i.lo;
    return (grid_place){piece->zones.i.lo + index % width, piece->zones.j.lo + index / width};
}

int64_t mesh_deck_number(const mesh *m, grid_place zone) {
    return zone.j * m->zones[X] + zone.i + 1;
}

/* ---- Points ---- */

static bool is_origin(const mesh *m, int64_t j) { return m->kind == MESH_PIE && j == 0; }

int mesh_site_points(const mesh *m, int64_t i, int64_t j) {
    if (is_origin(m, j)) return i == 0;
    return m->kind == MESH_HEX && i > 0 && i < m->zones[X] && j > 0 && j < m->zones[Y] ? 2 : 1;
}

/* Every zone is a hexagon, some of whose corners may be one and the same point. */
int mesh_corners(const mesh *m, grid_place zone, vertex corners[MAX_CORNERS]) {
    static const vertex hexagon[MAX_CORNERS] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0},
                                                {1, 1, 1}, {1, 1, 0}, {0, 1, 1}};
    int count = 0;
    for (int k = 0; k < MAX_CORNERS; k++) {
        vertex v = {zone.i + hexagon[k].i, zone.j + hexagon[k].j, hexagon[k].which};
        if (is_origin(m, v.j)) v.i = 0;
        if (mesh_site_points(m, v.i, v.j) == 1) v.which = 0;
        const vertex *last = count > 0 ? &corners[count - 1] : NULL;
        if (!last || last->i != v.i || last->j != v.j || last->which != v.which)
            corners[count++] = v;
    }
    return count;
}

static vec2 hex_position(const mesh *m, vertex v) {
    vec2 extent = {m->extent[X], m->extent[Y]};
    vec2 step = extent / (vec2){(double)(m->zones[X] - 1), (double)(m->zones[Y] - 1)};
    vec2 at = ((vec2){(double)v.i, (double)v.j} - 0.5) * step;
    for (int axis = X; axis <= Y; axis++) at[axis] = larger(0, smaller(at[axis], extent[axis]));
    if (mesh_site_points(m, v.i, v.j) == 1) return at;
    vec2 offset = (vec2){-step[X], step[Y]} / 6;
    return v.which == 0 ? at + offset : at - offset;
}

/* Exactly the extent at the last site, so that a wall given there is found. */
static double along(const mesh *m, int axis, int64_t site) {
    if (site == m->zones[axis]) return m->extent[axis];
    return (double)site * m->extent[axis] / (double)m->zones[axis];
}

vec2 mesh_position(const mesh *m, vertex v) {
    if (m->kind == MESH_HEX) return hex_position(m, v);
    if (m->kind == MESH_RECT) return (vec2){along(m, X, v.i), along(m, Y, v.j)};
    double degrees = along(m, X, m->zones[X] - v.i);
    /* Two sines, because the cosine of a right angle does not round to zero. */
    return along(m, Y, v.j) * (vec2){sin((90 - degrees) * M_PI / 180), sin(degrees * M_PI / 180)};
}

static int64_t number_in_owner(const mesh *m, const mesh_piece *owner, vertex v) {
    int64_t private_before = points_before(m, owner->private_sites, v);
    if (holds(owner->private_sites, v))
        return owner->numbers[PRIVATE_POINTS].lo + private_before + v.which;
    int64_t first = owner->numbers[SHARED_POINTS].lo;
    if (m->kind == MESH_PIE && first == 0) first = 1;
    return first + points_before(m, owner->owned_sites, v) - private_before + v.which;
}

int64_t mesh_point_number(const mesh *m, const mesh_piece *near, vertex v) {
    if (is_origin(m, v.j)) return 0;
    if (holds(near->owned_sites, v)) return number_in_owner(m, near, v);
    mesh_piece owner =
        mesh_piece_at(m, owning_strip(m, Y, v.j) * m->pieces[X] + owning_strip(m, X, v.i));
    return number_in_owner(m, &owner, v);
}
