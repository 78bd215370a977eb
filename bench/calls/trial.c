#include "trial.h"

#include "bench.h"
#include "common/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(const trial *t, vs_status status) {
    if (status != VS_OK) bench_fail("%s", vs_error_message(t->runtime));
}

void run_trial(trial *t, const call *chosen, trial_function function) {
    if (function != chosen->plain) {
        t->runtime = vs_start(NULL);
        vs_box bounds = chosen->grid ? vs_box2(0, t->points / ROW, 0, ROW) : vs_box1(0, t->points);
        t->root = vs_region_create(t->runtime, "points", bounds);
    }
    function(t);
    if (t->runtime) check(t, vs_wait(t->runtime));
    if (t->runtime) vs_stop(t->runtime);
    while (t->array_count > 0) free(t->arrays[--t->array_count]);
}

static double peak_resident_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) bench_fail("cannot read /proc/self/status");
    char line[256];
    double kibibytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) kibibytes = strtod(line + 6, NULL);
    fclose(status);
    return kibibytes * 1024;
}

static void reset_peak(void) {
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (!control || fputs("5", control) < 0 || fclose(control) != 0)
        bench_fail("cannot reset the peak of resident memory");
}

void start(trial *t) {
    if (t->runtime) check(t, vs_wait(t->runtime));
    reset_peak();
    t->resident_bytes = peak_resident_bytes();
    if (t->runtime) check(t, vs_wait(t->runtime));
    t->started = bench_now_us();
}

void stop(trial *t) {
    if (t->runtime) check(t, vs_wait(t->runtime));
    t->microseconds = bench_now_us() - t->started;
    t->resident_bytes = peak_resident_bytes() - t->resident_bytes;
}

void *array_of(trial *t, int64_t count, size_t size) {
    if (t->array_count == MOST_ARRAYS) bench_fail("a trial has too many arrays");
    return t->arrays[t->array_count++] = bench_allocate((size_t)count, size);
}

void *fresh(int64_t count, size_t size) {
    void *memory = malloc((size_t)count * size + 1);
    if (!memory) bench_fail("out of memory");
    return memory;
}

static int64_t drawn(uint64_t salt, int64_t point, int64_t bound) {
    random_stream stream = random_for(salt, point);
    return random_below(&stream, bound);
}

int64_t *colours(trial *t, uint64_t salt) {
    int64_t *values = array_of(t, t->points, sizeof *values);
    for (int64_t i = 0; i < t->points; i++)
        values[i] = t->scattered ? drawn(salt, i, PIECES) : i * PIECES / t->points;
    return values;
}

int64_t *pointers(trial *t) {
    int64_t *values = array_of(t, t->points, sizeof *values);
    for (int64_t i = 0; i < t->points; i++)
        values[i] = t->scattered ? drawn(0, i, t->points - 1) : (i + 1) % t->points;
    return values;
}

vs_range *ranges(trial *t) {
    const int64_t *starts = pointers(t);
    vs_range *values = array_of(t, t->points, sizeof *values);
    for (int64_t i = 0; i < t->points; i++)
        values[i] = (vs_range){starts[i], starts[i] + 1 + t->scattered};
    return values;
}

double *reals(trial *t) {
    double *values = array_of(t, t->points, sizeof *values);
    for (int64_t i = 0; i < t->points; i++) values[i] = (double)(i % 1001);
    return values;
}

bool is_chosen(const trial *t, uint64_t salt, int64_t point) {
    return drawn(salt, t->scattered ? point : point / ROW, 2);
}

vs_box own_share(const trial *t, int64_t *first) {
    vs_box share = vs_region_bounds(t->root);
    int64_t length = share.hi[0], rank = vs_rank(t->runtime), ranks = vs_ranks(t->runtime);
    share.lo[0] = length * rank / ranks;
    share.hi[0] = length * (rank + 1) / ranks;
    *first = share.lo[0] * (t->points / length);
    return share;
}

vs_field *field_of(trial *t, vs_type type, size_t size, const void *values) {
    vs_field *field = type == VS_BYTES ? vs_field_create_sized(t->root, "values", size, 8)
                                       : vs_field_create(t->root, "values", type);
    int64_t first;
    vs_box share = own_share(t, &first);
    check(t, vs_import(field, share, (const char *)values + (size_t)first * size, NULL));
    return field;
}

vs_partition *colouring(trial *t, uint64_t salt) {
    return vs_partition_by_colour(t->root, field_of(t, VS_INT64, sizeof(int64_t), colours(t, salt)),
                                  PIECES);
}
