/* Shapes of constant offsets. In 1-D a level is as long as the shortest offset. Otherwise two axes
 * are cut into a grid of tiles, and a level is a diagonal of the grid. */
#include "wavefront/schedule.h"

#include <stdlib.h>

enum {
    TASK_WORK = 1 << 14,
    MAX_LEVELS = 1 << 19, /* that are launched apart; it keeps the agenda of a vast range small */
    MAX_TILES = 1 << 16,
    TILES_A_ROOT = 20, /* times the square root of the number of grains */
    OBLONG = 2,        /* rows of tiles to a column, so that few diagonals are short */
    LONG_ENOUGH = 64,  /* an axis of this length is as good to cut as any */
};

/* Index p is in the row that holds p[down], and the column that holds p[across] + skew * p[down],
 * both measured from the range's corner. The skew is such that a tile needs only tiles that are
 * neither below it nor to its right. */
typedef struct grid {
    int down, across;
    int64_t skew;
    int64_t rows, columns; /* across the range's own width; a skew adds more */
} grid;

/* Turns an offset to point back. False if it never leads from one index to another. */
static bool as_dependence(const vs_agenda *agenda, const int64_t *offset, int64_t *back) {
    const int direction = vs__offset_direction(offset, agenda->dims);
    for (int axis = 0; axis < agenda->dims; axis++) {
        if (llabs(offset[axis]) >= vs__length(agenda->range[axis])) return false;
        back[axis] = -direction * offset[axis];
    }
    return direction != 0;
}

static void add_line(vs_schedule *schedule) {
    vs_agenda *agenda = &schedule->agenda;
    const vs_range range = agenda->range[0];
    int64_t width = agenda->size, back[VS_MAX_DIMS];
    VS_EACH (const int64_t, offset, schedule->numbers)
        if (as_dependence(agenda, offset, back)) width = VS_LEAST(width, -back[0]);
    const int64_t levels = (agenda->size - 1) / width + 1;
    if (vs__level_is_thin(agenda, width, width) || levels > MAX_LEVELS) {
        vs__agenda_as_one(agenda, levels);
        return;
    }
    for (int64_t level = 0; level < levels; level++) {
        const int64_t lo = range.lo + level * width;
        vs__agenda_add_span(agenda, (vs_range){lo, lo + VS_LEAST(width, range.hi - lo)});
    }
}

/* Sets the skew. False if none will do, or if a tile's runs would then leave point order. */
static bool find_skew(const vs_schedule *schedule, grid *grid) {
    const vs_agenda *agenda = &schedule->agenda;
    int64_t back[VS_MAX_DIMS];
    for (size_t at = 0; at < schedule->numbers.count; at += (size_t)agenda->dims) {
        if (!as_dependence(agenda, schedule->numbers.items + at, back)) continue;
        const int64_t up = -back[grid->down], right = back[grid->across];
        if (up < 0 || (right > 0 && (up == 0 || grid->down > 0))) return false;
        if (right > 0) grid->skew = VS_MOST(grid->skew, (right + up - 1) / up);
    }
    return true;
}

/* The first two axes always have a skew, because every dependence points back. */
static grid choose_axes(const vs_schedule *schedule) {
    static const grid pairs[] = {
        {.down = 0, .across = 1}, {.down = 0, .across = 2}, {.down = 1, .across = 2}};
    const vs_agenda *agenda = &schedule->agenda;
    grid best = pairs[0];
    int64_t best_room = 0;
    for (int k = 0; k < (agenda->dims == 2 ? 1 : 3); k++) {
        grid pair = pairs[k];
        int64_t room = VS_LEAST(vs__length(agenda->range[pair.down]), LONG_ENOUGH) *
                       VS_LEAST(vs__length(agenda->range[pair.across]), LONG_ENOUGH);
        if (room <= best_room || !find_skew(schedule, &pair)) continue;
        best = pair;
        best_room = room;
    }
    return best;
}

/* More tiles cost more tasks and fewer leave workers idle at the barriers, so the best number goes
 * as the square root of the work. An even number of columns keeps diagonals even. False if the
 * range gives no two tiles that could run at once. */
static bool choose_counts(const vs_agenda *agenda, grid *grid) {
    const int64_t height = vs__length(agenda->range[grid->down]);
    const int64_t width = vs__length(agenda->range[grid->across]);
    const int64_t grains = agenda->size / agenda->grain;
    const int64_t tiles =
        VS_LEAST(VS_LEAST(grains, TILES_A_ROOT * vs__square_root(grains)), MAX_TILES);
    const bool cuts_runs = grid->across == agenda->dims - 1;
    const int64_t narrowest = cuts_runs ? vs__square_root(agenda->grain) * (grid->skew ? 5 : 3) : 1;

    grid->columns = VS_MOST(vs__square_root(tiles / OBLONG) + 1, tiles / height);
    grid->columns = VS_LEAST(VS_MOST(grid->columns, 2), width / narrowest) / 2 * 2;
    if (agenda->all_thin || grid->columns == 0) return false;
    grid->rows = VS_LEAST(tiles / grid->columns, height);
    return grid->rows > 1 && grid->skew * (height / grid->rows) <= width / 2;
}

/* Returns the tile's size, and adds its runs to the agenda if asked to. */
static int64_t walk_tile(vs_agenda *agenda, const grid *grid, int64_t row, int64_t column,
                         bool add) {
    const vs_range down = agenda->range[grid->down], across = agenda->range[grid->across];
    const int64_t height = vs__length(down), width = vs__length(across);
    const int64_t depth = agenda->size / height / width;
    const int64_t top = vs__portion(height, row, grid->rows);
    const int64_t bottom = vs__portion(height, row + 1, grid->rows);
    const int64_t left = vs__portion(width, column, grid->columns);
    const int64_t right = vs__portion(width, column + 1, grid->columns);
    if (right <= grid->skew * top || left - grid->skew * (bottom - 1) >= width) return 0;

    const int64_t step = grid->skew ? 1 : bottom - top;
    vs_range run[VS_MAX_DIMS];
    memcpy(run, agenda->range, sizeof run);
    int64_t size = 0;
    for (int64_t line = top; line < bottom; line += step) {
        const int64_t lo = VS_MOST(left - grid->skew * line, 0);
        const int64_t hi = VS_LEAST(right - grid->skew * line, width);
        if (hi <= lo) continue;
        run[grid->down] = (vs_range){down.lo + line, down.lo + line + step};
        run[grid->across] = (vs_range){across.lo + lo, across.lo + hi};
        if (add) vs__agenda_add_run(agenda, run);
        size += step * (hi - lo) * depth;
    }
    return size;
}

static void add_diagonal(vs_agenda *agenda, const grid *grid, int64_t diagonal, int64_t columns) {
    const int64_t first = VS_MOST(diagonal - columns + 1, 0);
    const int64_t end = VS_LEAST(diagonal + 1, grid->rows);
    int64_t size = 0, tiles = 0;
    for (int64_t row = first; row < end; row++) {
        int64_t tile = walk_tile(agenda, grid, row, diagonal - row, false);
        size += tile;
        tiles += tile > 0;
    }
    if (tiles > 0) vs__level_begin(agenda, size, tiles, tiles);
    for (int64_t row = first; row < end; row++) {
        int64_t tile = walk_tile(agenda, grid, row, diagonal - row, false);
        if (tile > 0) vs__block_begin(agenda, tile);
        walk_tile(agenda, grid, row, diagonal - row, true);
    }
}

void vs__offsets_levels(vs_schedule *schedule, int64_t grain) {
    vs_agenda *agenda = &schedule->agenda;
    vs__agenda_set_grain(agenda, grain, 1, TASK_WORK);
    if (agenda->dims == 1) {
        add_line(schedule);
        return;
    }
    grid grid = choose_axes(schedule);
    if (!choose_counts(agenda, &grid)) {
        vs__agenda_as_one(agenda, 1);
        return;
    }
    const int64_t width = vs__length(agenda->range[grid.across]);
    const int64_t lean = grid.skew * (vs__length(agenda->range[grid.down]) - 1);
    const int64_t columns = grid.columns + vs__portion(lean, grid.columns, width) + (lean > 0);
    for (int64_t diagonal = 0; diagonal < grid.rows + columns - 1; diagonal++)
        add_diagonal(agenda, &grid, diagonal, columns);
}

vs_set *vs__offsets_sources(vs_schedule *schedule, vs_set *indices) {
    vs_geometry *geometry = &schedule->forest->geometry;
    const size_t dims = (size_t)indices->dims, count = indices->count * dims;
    vs_range *moved = vs__allocate(geometry->heap, count * sizeof *moved);
    vs_set *sources = indices;
    for (size_t at = 0; at < schedule->numbers.count; at += dims) {
        for (size_t i = 0; i < count; i++) {
            const int64_t step = schedule->numbers.items[at + i % dims];
            moved[i] = (vs_range){indices->ranges[i].lo + step, indices->ranges[i].hi + step};
        }
        vs_set *reached = vs__set_from_bands(geometry, indices->dims, moved, indices->count);
        sources = vs__set_unite(geometry, sources,
                                vs__set_intersect(geometry, reached, schedule->root->points));
    }
    vs__free(geometry->heap, moved, count * sizeof *moved);
    return sources;
}
