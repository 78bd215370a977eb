/* A transfer of more bytes than an int can count. */
#include <unistd.h>

#include "common/process.h"
#include "line.h"

static int count_misnumbered(vs_task *task) {
    const int64_t *values = VS_DATA(const int64_t, task, 1);
    int64_t wrong = 0;
    VS_FOR_POINTS (i, task, 1) wrong += values[i] != i;
    VS_RESULT(int64_t, task) = wrong;
    return 0;
}

static void more_than_two_gib_arrive(fixture *f) {
    const int64_t bytes = 2049 * MIB + 8;
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 5 * bytes) skip();
    line line = make_line(f, bytes / 8);
    VS_LAUNCH(f->rt, number, vs_write(line.values, vs_piece(line.own, 0)));
    vs_future *wrong =
        VS_LAUNCH(f->rt, count_misnumbered, vs_read_write(f->x, vs_piece(f->halves, 1)),
                  vs_read(line.values, vs_piece(line.own, 0)), SUMMED);
    assert_int_equal(value_of(f, wrong), 0);
    expect_ok(f, vs_wait(f->rt));
    assert_int_equal(sum_over_ranks(f, vs_count(f->rt, VS_COUNT_BYTES_RECEIVED)), bytes);
}

int main(int argc, char **argv) {
    static const test tests[] = {TEST(more_than_two_gib_arrive), {0}};
    return run_suites(argc, argv, (const test *const[]){tests, NULL});
}
