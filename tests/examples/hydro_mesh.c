/* The numbering formulas, against what walking over every zone finds. */
#include "common/assertions.h"
#include "hydro/physics.h"

enum { MOST_ACROSS = 7, MOST_POINTS = 2 * (MOST_ACROSS + 1) * (MOST_ACROSS + 1) };

typedef struct point_record {
    bool touched, by_several;
    int64_t first_piece;
    vertex vertex;
} point_record;

static bool within(vs_range range, int64_t n) { return range.lo <= n && n < range.hi; }

static void touch(point_record *record, int64_t piece, vertex v) {
    if (!record->touched) *record = (point_record){true, false, piece, v};
    record->by_several |= record->first_piece != piece;
    assert_true(record->vertex.i == v.i && record->vertex.j == v.j);
    assert_int_equal(record->vertex.which, v.which);
}

/* Returns the piece's area. */
static double walk_piece(const mesh *m, int64_t index, point_record *points) {
    const mesh_piece piece = mesh_piece_at(m, index);
    int64_t side = piece.numbers[SIDES].lo;
    double area = 0;
    for (int64_t z = piece.numbers[ZONES].lo; z < piece.numbers[ZONES].hi; z++) {
        vertex corners[MAX_CORNERS];
        polygon shape = {.corners = mesh_corners(m, mesh_zone_place(&piece, z), corners)};
        for (int k = 0; k < shape.corners; k++, side++) {
            int64_t number = mesh_point_number(m, &piece, corners[k]);
            assert_in_range(number, 0, mesh_end(m, PRIVATE_POINTS) - 1);
            touch(&points[number], index, corners[k]);
            shape.at[k] = mesh_position(m, corners[k]);
        }
        geometry size;
        assert_true(measure_polygon(&shape, &size));
        area += size.area;
    }
    assert_int_equal(side, piece.numbers[SIDES].hi);
    return area;
}

static void check_mesh(const mesh *m) {
    point_record points[MOST_POINTS] = {0};
    int64_t next[SERIES_COUNT] = {[PRIVATE_POINTS] = mesh_end(m, SHARED_POINTS)};
    double area = 0;
    for (int64_t index = 0; index < mesh_piece_count(m); index++) {
        area += walk_piece(m, index, points);
        for (series s = ZONES; s < SERIES_COUNT; s++) {
            assert_int_equal(mesh_piece_at(m, index).numbers[s].lo, next[s]);
            next[s] = mesh_piece_at(m, index).numbers[s].hi;
        }
    }
    assert_int_equal(next[ZONES], m->zones[X] * m->zones[Y]);

    const double slices = (double)m->zones[X], radius = m->extent[Y];
    double pie_area = slices * radius * radius * sin(m->extent[X] * M_PI / 180 / slices) / 2;
    assert_true(fabs(area - (m->kind == MESH_PIE ? pie_area : m->extent[X] * m->extent[Y])) < 1e-9);

    for (int64_t p = 0; p < next[PRIVATE_POINTS]; p++) {
        assert_true(points[p].touched);
        bool shared = points[p].by_several || (m->kind == MESH_PIE && p == 0);
        mesh_piece owner = mesh_piece_at(m, points[p].first_piece);
        assert_true(within(owner.numbers[shared ? SHARED_POINTS : PRIVATE_POINTS], p));
    }
}

static void every_small_mesh_is_numbered_right(void **state) {
    (void)state;
    for (mesh_kind kind = MESH_RECT; kind <= MESH_HEX; kind++)
        for (int64_t nx = kind == MESH_HEX ? 2 : 1; nx <= MOST_ACROSS; nx++)
            for (int64_t ny = kind == MESH_HEX ? 2 : 1; ny <= MOST_ACROSS; ny++)
                for (int64_t cut = 0; cut < nx * ny; cut++)
                    check_mesh(&(mesh){kind, {nx, ny}, {60, 3}, {1 + cut % nx, 1 + cut / nx}});
}

static void pieces_are_as_square_as_the_count_allows(void **state) {
    (void)state;
    static const int64_t cases[][5] = {
        /* zones each way, pieces wanted, pieces each way */
        {128, 128, 1024, 32, 32}, {10, 90, 9, 1, 9},  {90, 10, 36, 18, 2},   {2, 20, 7, 1, 7},
        {9, 9, 11, 2, 5},         {9, 9, 1000, 9, 9}, {1, 1, 1 << 24, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mesh m = {.zones = {cases[i][0], cases[i][1]}};
        mesh_cut(&m, cases[i][2]);
        assert_memory_equal(m.pieces, &cases[i][3], sizeof m.pieces);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_mesh_is_numbered_right),
        cmocka_unit_test(pieces_are_as_square_as_the_count_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
