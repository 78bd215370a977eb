/* Sorts random keys, and checks that they are in order and that none has changed. */
#include "common/example.h"
#include "common/fingerprint.h"
#include "common/meter.h"
#include "mergesort/sort.h"

#include <inttypes.h>

enum { SEED = 7, MAX_IN_PIECE = 1 << 30 };

static int make_keys(vs_task *task) {
    int64_t *keys = VS_DATA(int64_t, task, 0), range = *VS_ARGS_OF(int64_t, task);
    VS_FOR_POINTS (i, task, 0) {
        random_stream stream = random_for(SEED, i);
        keys[i] = random_below(&stream, range);
    }
    return 0;
}

/* The same for the same keys in any order. */
static int fingerprint_keys(vs_task *task) {
    const int64_t *keys = VS_DATA(const int64_t, task, 0);
    uint64_t sum = 0;
    VS_FOR_POINTS (i, task, 0) sum += fingerprint_bits(keys[i], 0);
    VS_RESULT(uint64_t, task) = sum;
    return 0;
}

static uint64_t fingerprint_of(const sorter *sort) {
    uint64_t sum = 0;
    vs_future *total = VS_LAUNCH(sort->runtime, fingerprint_keys, vs_read(sort->keys, sort->pieces),
                                 vs_returns(VS_UINT64, VS_SUM));
    vs_future_wait(total, &sum, sizeof sum);
    return sum;
}

static int check_order(vs_task *task) {
    const int64_t *keys = VS_DATA(const int64_t, task, 0);
    vs_box box = vs_task_bounds(task, 0);
    for (int64_t i = box.lo[0] + 1; i < box.hi[0]; i++)
        if (keys[i - 1] > keys[i])
            return vs_task_fail(task, "key %" PRId64 " is less than the one before it", i);
    return 0;
}

int main(int argc, char **argv) {
    int64_t pieces = 4, in_piece = 1 << 20, grain = 1 << 14, range = INT64_C(1) << 40;
    const flag flags[] = {
        {"--pieces", "pieces of keys", .integer = &pieces, .min = 1, .max = VS_MAX_PIECES},
        {"--keys", "keys in each piece", .integer = &in_piece, .min = 1, .max = MAX_IN_PIECE},
        {"--grain", "the most keys that one task sorts or merges", .integer = &grain, .min = 1,
         .max = MAX_IN_PIECE},
        {"--range", "keys are drawn from 0 up to this", .integer = &range, .min = 1,
         .max = INT64_C(1) << 62},
        {0},
    };
    vs_runtime *runtime =
        example_start(argc, argv, "Sorts random keys with tasks that spawn tasks.", flags);
    example_require_memory(runtime, 2 * sizeof(int64_t) * (double)(pieces * in_piece),
                           "--pieces and --keys");
    vs_region *root = vs_region_create(runtime, "array", vs_box1(0, pieces * in_piece));
    sorter sort = {.runtime = runtime, .grain = grain};
    sort.keys = vs_field_create(root, "keys", VS_INT64);
    sort.spare = vs_field_create(root, "spare", VS_INT64);
    sort.pieces = vs_partition_equal(root, pieces);
    VS_LAUNCH(runtime, make_keys, vs_write(sort.keys, sort.pieces), VS_ARGS(range));
    uint64_t before = fingerprint_of(&sort);

    meter meter = meter_begin(runtime);
    example_print(runtime, "%" PRId64 " keys in %" PRId64 " pieces\n", pieces * in_piece, pieces);
    sort_each_piece(&sort);
    for (int round = 0; round < merge_rounds(pieces); round++) merge_pieces(&sort, round);
    meter_step(&meter, 1);
    meter_end(&meter, (double)(pieces * in_piece), "keys");

    VS_LAUNCH(runtime, check_order, vs_read(sort.keys, vs_partition_grow(sort.pieces, 1)));
    uint64_t after = fingerprint_of(&sort);
    if (vs_wait(runtime) != VS_OK || after != before)
        example_fail(runtime, "keys have been lost or repeated");
    example_print(runtime, "fingerprint %016" PRIx64 "\n", after);
    example_print(runtime, "checked: the same keys are there, in order\n");
    return example_stop(runtime);
}
