#include "mergesort/sort.h"

#include "common/example.h"

#include <stdlib.h>
#include <string.h>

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

/* Writes `count` keys of the merge of two runs, after skipping the `skip` smallest. */
static void merge_runs(int64_t *out, run a, run b, int64_t skip, int64_t count) {
    int64_t i = share_of_first(a, b, skip), j = skip - i;
    const int64_t *end = out + count;
    while (out < end && i < a.count && j < b.count) {
        bool from_a = a.keys[i] <= b.keys[j];
        *out++ = from_a ? a.keys[i] : b.keys[j];
        i += from_a;
        j += !from_a;
    }
    memcpy(out, i < a.count ? a.keys + i : b.keys + j, (size_t)(end - out) * sizeof *out);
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
    merge_runs(out, (run){copy, half}, (run){copy + half, count - half}, 0, count);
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

typedef struct merge_plan {
    int64_t grain;
    int64_t origin; /* the point that the smallest key of all would go to */
} merge_plan;

/* Use 0 gets its part of the merge of uses 1 and 2. */
static void merge_or_spawn(vs_task *task, merge_plan plan);

static int merge(vs_task *task) {
    merge_or_spawn(task, *VS_ARGS_OF(merge_plan, task));
    return 0;
}

static void merge_or_spawn(vs_task *task, merge_plan plan) {
    vs_box out = vs_task_bounds(task, 0);
    if (length_of(out) <= plan.grain) {
        merge_runs(VS_DATA(int64_t, task, 0) + out.lo[0], run_of(task, 1), run_of(task, 2),
                   out.lo[0] - plan.origin, length_of(out));
        return;
    }
    for (int half = 0; half < 2; half++)
        VS_SPAWN(task, merge, part_of(task, 0, VS_WRITE, half_of(out, half)),
                 part_of(task, 1, VS_READ, vs_task_bounds(task, 1)),
                 part_of(task, 2, VS_READ, vs_task_bounds(task, 2)), VS_ARGS(plan));
}

/* Uses 0 and 1 start with the same keys, which end up sorted in use 0. */
static int sort_copies(vs_task *task) {
    int64_t grain = *VS_ARGS_OF(int64_t, task);
    vs_box all = vs_task_bounds(task, 0);
    if (length_of(all) <= grain) {
        sort_run(VS_DATA(int64_t, task, 0) + all.lo[0], VS_DATA(int64_t, task, 1) + all.lo[0],
                 length_of(all));
        return 0;
    }
    for (int half = 0; half < 2; half++)
        VS_SPAWN(task, sort_copies, part_of(task, 1, VS_READ_WRITE, half_of(all, half)),
                 part_of(task, 0, VS_READ_WRITE, half_of(all, half)), VS_ARGS(grain));
    merge_plan plan = {grain, all.lo[0]};
    VS_SPAWN(task, merge, part_of(task, 0, VS_WRITE, all),
             part_of(task, 1, VS_READ, half_of(all, 0)), part_of(task, 1, VS_READ, half_of(all, 1)),
             VS_ARGS(plan));
    return 0;
}

/* The lower piece of a pair keeps the smaller half of their keys. One with no partner keeps its
 * own. */
static int keep_half(vs_task *task) {
    vs_box own = vs_task_bounds(task, 1), partner = vs_task_bounds(task, 2);
    if (partner.lo[0] == own.lo[0]) {
        run kept = run_of(task, 1);
        memcpy(VS_DATA(int64_t, task, 0) + own.lo[0], kept.keys,
               (size_t)kept.count * sizeof *kept.keys);
        return 0;
    }
    int64_t origin = own.lo[0] - (partner.lo[0] < own.lo[0] ? length_of(partner) : 0);
    merge_or_spawn(task, (merge_plan){*VS_ARGS_OF(int64_t, task), origin});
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
