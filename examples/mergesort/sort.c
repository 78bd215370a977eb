#include "mergesort/sort.h"

#include "common/example.h"

#include <stdlib.h>

enum { INSERTION_LIMIT = 16 };

/* ---- Sequential sorting ---- */

typedef struct run {
    const int64_t *keys;
    int64_t count;
} run;

/* How many of the `count` smallest keys of two sorted runs are in the first. */
static int64_t share_of_first(run a, run b, int64_t count) {
    int64_t lo = count > b.count ? count - b.count : 0, hi = count < a.count ? count : a.count;
    while (lo < hi) {
        int64_t middle = lo + (hi - lo) / 2;
        if (a.keys[middle] <= b.keys[count - middle - 1])
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

static void merge_runs(int64_t *out, run a, run b) {
    int64_t i = 0, j = 0;
    while (i < a.count && j < b.count) {
        bool from_a = a.keys[i] <= b.keys[j];
        *out++ = from_a ? a.keys[i] : b.keys[j];
        i += from_a;
        j += !from_a;
    }
    while (i < a.count) *out++ = a.keys[i++];
    while (j < b.count) *out++ = b.keys[j++];
}

static void insertion_sort(int64_t *keys, int64_t count) {
    for (int64_t next = 1; next < count; next++) {
        int64_t key = keys[next], gap = next;
        for (; gap > 0 && keys[gap - 1] > key; gap--) keys[gap] = keys[gap - 1];
        keys[gap] = key;
    }
}

/* Both arrays start with the same keys. They end up sorted in `out`. */
static void sort_run(int64_t *out, int64_t *copy, int64_t count) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(out, count);
        return;
    }
    int64_t half = count / 2;
    sort_run(copy, out, half);
    sort_run(copy + half, out + half, count - half);
    merge_runs(out, (run){copy, half}, (run){copy + half, count - half});
}

/* ---- Tasks ---- */

static int64_t length_of(vs_box box) { return box.hi[0] - box.lo[0]; }

static vs_box half_of(vs_box box, int which) {
    int64_t middle = box.lo[0] + length_of(box) / 2;
    return which == 0 ? vs_box1(box.lo[0], middle) : vs_box1(middle, box.hi[0]);
}

/* A child's use of part of one of this task's uses. */
static vs_clause part_of(vs_task *task, int use, vs_clause_kind privilege, vs_box box) {
    return vs_use(privilege, vs_task_field(task, use), VS_WHERE(vs_task_region(task, use, box)),
                  VS_NO_OPERATOR);
}

static run run_of(vs_task *task, int use) {
    vs_box box = vs_task_bounds(task, use);
    return (run){VS_DATA(const int64_t, task, use) + box.lo[0], length_of(box)};
}

static int64_t *keys_of(vs_task *task, int use) {
    return VS_DATA(int64_t, task, use) + vs_task_bounds(task, use).lo[0];
}

static int merge_short(vs_task *task) {
    merge_runs(keys_of(task, 0), run_of(task, 1), run_of(task, 2));
    return 0;
}

/* Fills use 0 from the merge of uses 1 and 2, less its `skip` smallest keys. Each child gets a
 * stretch of the result, and only the keys that end up there. */
static void spawn_merges(vs_task *task, int64_t skip) {
    int64_t grain = *VS_ARGS_OF(int64_t, task);
    vs_box out = vs_task_bounds(task, 0);
    run a = run_of(task, 1), b = run_of(task, 2);
    int64_t a_start = vs_task_bounds(task, 1).lo[0], b_start = vs_task_bounds(task, 2).lo[0];
    int64_t origin = out.lo[0] - skip, end = skip + length_of(out);
    for (int64_t lo = skip; lo < end; lo += grain) {
        int64_t hi = lo + grain < end ? lo + grain : end;
        int64_t a_lo = share_of_first(a, b, lo), a_hi = share_of_first(a, b, hi);
        VS_SPAWN(task, merge_short, part_of(task, 0, VS_WRITE, vs_box1(origin + lo, origin + hi)),
                 part_of(task, 1, VS_READ, vs_box1(a_start + a_lo, a_start + a_hi)),
                 part_of(task, 2, VS_READ, vs_box1(b_start + lo - a_lo, b_start + hi - a_hi)));
    }
}

static int merge(vs_task *task) {
    spawn_merges(task, 0);
    return 0;
}

/* Uses 0 and 1 start with the same keys, which end up sorted in use 0. */
static int sort_copies(vs_task *task) {
    int64_t grain = *VS_ARGS_OF(int64_t, task);
    vs_box all = vs_task_bounds(task, 0);
    if (length_of(all) <= grain) {
        sort_run(keys_of(task, 0), keys_of(task, 1), length_of(all));
        return 0;
    }
    for (int half = 0; half < 2; half++)
        VS_SPAWN(task, sort_copies, part_of(task, 1, VS_READ_WRITE, half_of(all, half)),
                 part_of(task, 0, VS_READ_WRITE, half_of(all, half)), VS_ARGS(grain));
    VS_SPAWN(task, merge, part_of(task, 0, VS_WRITE, all),
             part_of(task, 1, VS_READ, half_of(all, 0)), part_of(task, 1, VS_READ, half_of(all, 1)),
             VS_ARGS(grain));
    return 0;
}

/* The lower piece of a pair keeps the smaller half of their keys. One with no partner keeps its
 * own. */
static int keep_half(vs_task *task) {
    vs_box own = vs_task_bounds(task, 1), partner = vs_task_bounds(task, 2);
    if (partner.lo[0] == own.lo[0])
        merge_runs(keys_of(task, 0), run_of(task, 1), (run){0});
    else if (partner.lo[0] < own.lo[0])
        spawn_merges(task, length_of(partner));
    else
        spawn_merges(task, 0);
    return 0;
}

/* ---- Launches ---- */

void sort_each_piece(const sorter *sort) {
    VS_COPY(sort->spare, sort->pieces, sort->keys, sort->pieces);
    VS_LAUNCH(sort->runtime, sort_copies, vs_read_write(sort->keys, sort->pieces),
              vs_read_write(sort->spare, sort->pieces), VS_ARGS(sort->grain));
}

int merge_rounds(int64_t pieces) {
    int stages = 0;
    while (INT64_C(1) << stages < pieces) stages++;
    return stages * (stages + 1) / 2;
}

/* Batcher's bitonic network: stage s mirrors each group of 2^s pieces, and then pairs them at
 * halving distances. Smaller keys always go down, so a missing partner can be left out. */
static int64_t partner_mask(int round) {
    int stage = 1;
    for (; round >= stage; stage++) round -= stage;
    return round == 0 ? (INT64_C(1) << stage) - 1 : INT64_C(1) << (stage - 1 - round);
}

void merge_pieces(sorter *sort, int round) {
    int64_t count = vs_partition_pieces(sort->pieces), mask = partner_mask(round);
    int64_t *picks = example_allocate(count, sizeof *picks);
    for (int64_t piece = 0; piece < count; piece++)
        picks[piece] = (piece ^ mask) < count ? piece ^ mask : piece;
    vs_partition *partners = vs_partition_pick(sort->pieces, picks, count);
    free(picks);

    vs_field *from = sort->keys, *to = sort->spare;
    VS_LAUNCH(sort->runtime, keep_half, vs_write(to, sort->pieces), vs_read(from, sort->pieces),
              vs_read(from, partners), VS_ARGS(sort->grain));
    vs_partition_destroy(partners);
    sort->keys = to;
    sort->spare = from;
}
