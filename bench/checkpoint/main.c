/* Saving and loading a field, against writing and reading the same bytes as a plain file in the
 * working folder. Both writers flush to the disk, and both readers find the file in memory. */
#include "bench.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <viewshed.h>

enum { SAMPLES = 3, PIECES = 64 };
static const char PATH[] = "bench-checkpoint.tmp";

typedef struct file_case {
    const char *save, *load;
    int64_t doubles;
    int ranks;
} file_case;

static int count_up(vs_task *task) {
    double *values = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] = (double)i;
    return 0;
}

static void time_viewshed(const void *context) {
    const file_case *c = context;
    vs_runtime *runtime = vs_start("workers=1");
    vs_region *line = vs_region_create(runtime, "line", vs_box1(0, c->doubles));
    vs_field *values = vs_field_create(line, "values", VS_DOUBLE);
    vs_partition *pieces = vs_partition_equal(line, PIECES);
    for (int sample = 0; sample < SAMPLES; sample++) {
        VS_LAUNCH(runtime, count_up, vs_write(values, pieces));
        vs_wait(runtime);
        double begun = bench_now_us();
        vs_save(runtime, PATH, &values, 1, NULL, 0);
        double saved = bench_now_us();
        if (vs_load(runtime, PATH, &values, 1, NULL, 0) != VS_OK)
            bench_fail("%s", vs_error_message(runtime));
        bench_record_as(c->load, "viewshed", bench_now_us() - saved, "us");
        bench_record(saved - begun);
        if (vs_rank(runtime) == 0) unlink(PATH);
    }
    vs_stop(runtime);
}

static void time_plain(const void *context) {
    const file_case *c = context;
    double *values = bench_allocate((size_t)c->doubles, sizeof *values);
    const size_t size = (size_t)c->doubles * sizeof *values;
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int64_t i = 0; i < c->doubles; i++) values[i] = (double)i;
        double begun = bench_now_us();
        int file = open(PATH, O_RDWR | O_CREAT | O_TRUNC, 0666);
        if (write(file, values, size) != (ssize_t)size || fdatasync(file) != 0)
            bench_fail("cannot write %s", PATH);
        double saved = bench_now_us();
        if (pread(file, values, size, 0) != (ssize_t)size) bench_fail("cannot read %s", PATH);
        bench_record_as(c->load, "plain", bench_now_us() - saved, "us");
        bench_record(saved - begun);
        close(file);
        unlink(PATH);
    }
    free(values);
}

int main(int argc, char **argv) {
    static const file_case cases[] = {
        {"save-8MiB", "load-8MiB", 1 << 20, 1},
        {"save-256MiB", "load-256MiB", 1 << 25, 1},
        {"save-256MiB-2ranks", "load-256MiB-2ranks", 1 << 25, 2},
    };
    bench_start(argc, argv);
    for (const file_case *c = cases; c < cases + sizeof cases / sizeof *cases; c++) {
        bench_entry entry = {c->save, "plain", .measure = time_plain, .context = c, .rounds = 2};
        bench_add(&entry);
        entry.system = "viewshed";
        entry.measure = time_viewshed;
        entry.ranks = c->ranks;
        bench_add(&entry);
    }
    return bench_finish();
}
