#include "trial.h"

#include "bench.h"
#include "common/random.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

static void check(const trial *t, vs_status status) {
    if (status != VS_OK) bench_fail("%s", vs_error_message(t->runtime));
}

void run_trial(trial *t, const call *chosen, bool plain) {
    if (!plain && !(chosen->traits & NO_RUNTIME)) {
        t->runtime = vs_start(NULL);
        vs_box bounds =
            chosen->traits & GRID ? vs_box2(0, t->points / ROW, 0, ROW) : vs_box1(0, t->points);
        t->root = vs_region_create(t->runtime, "points", bounds);
    }
    (plain ? chosen->plain : chosen->viewshed)(t);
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
    malloc_trim(0);
    if (t->first) reset_peak();
    if (t->first) t->resident_bytes = peak_resident_bytes();
    if (t->runtime) check(t, vs_wait(t->runtime));
    t->started = bench_now_us();
}

void stop(trial *t) {
    if (t->runtime) check(t, vs_wait(t->runtime));
    t->microseconds = bench_now_us() - t->started;
    if (t->first) t->resident_bytes = peak_resident_bytes() - t->resident_bytes;
}

void *array_of(trial *t, int64_t count, size_t size) {
    if (t->array_count == MOST_ARRAYS) bench_fail("a trial has too many arrays");
    bool huge = (size_t)count * size >= HUGE_PAGE;
    return t->arrays[t->array_count++] =
               (huge ? bench_allocate_huge : bench_allocate)((size_t)count, size);
}

void *fresh(int64_t count, size_t size) {
    size_t bytes = (size_t)count * size;
    char *memory = malloc(bytes + 1);
    if (!memory) bench_fail("out of memory");
    size_t skipped = HUGE_PAGE - (uintptr_t)memory % HUGE_PAGE;
    if (bytes / 2 >= HUGE_PAGE) madvise(memory + skipped, bytes - skipped, MADV_HUGEPAGE);
    return memory;
}

static int64_t drawn(uint64_t salt, int64_t point, int64_t bound) {
    random_stream stream = {((salt << 40) + (uint64_t)point) * UINT64_C(0x9e3779b97f4a7c15)};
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

int64_t *chosen_points(trial *t, uint64_t salt, int64_t *count) {
    int64_t *points = array_of(t, t->points, sizeof *points), *next = points;
    for (int64_t i = 0, end = t->points; i < end; i++) {
        *next = i;
        next += drawn(salt, t->scattered ? i : i / ROW, 2);
    }
    *count = next - points;
    return points;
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

void answer_with(trial *t, const double *values, int64_t step) {
    double sum = 0;
    for (int64_t i = 0; t->first && i < t->points; i++) sum += values[i * step] * (double)(i % 7);
    t->answer = sum;
}

void finish_field(trial *t, vs_field *field) {
    stop(t);
    if (!t->first) return;
    double *values = array_of(t, t->points, sizeof *values);
    vs_export(field, vs_region_bounds(t->root), values, NULL);
    answer_with(t, values, 1);
}

/* Ranks have one parent. */
path scratch_path(bool shared) {
    const char *folder = getenv("TMPDIR");
    path result;
    snprintf(result.text, sizeof result.text, "%s/viewshed-calls-%ld", folder ? folder : "/tmp",
             (long)(shared ? getppid() : getpid()));
    return result;
}

FILE *open_file(const path *where, const char *mode) {
    FILE *file = fopen(where->text, mode);
    if (!file) bench_fail("cannot open %s", where->text);
    return file;
}
