/* Failed tasks, and sticky errors. A failure flows with data and with futures, and no further. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"
#include "common/process.h"

static int runs_of_reader(fixture *f, vs_clause use) {
    atomic_int ran = 0;
    VS_LAUNCH(f->rt, tally, use, TALLY(&ran));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "gave up at 1");
    return (int)sum_over_ranks(f, ran);
}

static void readers_of_a_failed_writer_are_skipped(fixture *f) {
    int line = __LINE__ + 1;
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, vs_piece(f->thirds, 0)), BY(1));
    assert_int_equal(runs_of_reader(f, vs_read(f->x, f->halos)), 1);
    char site[32];
    snprintf(site, sizeof site, "give_up|failures.c:%d", line);
    expect_error(f, VS_ERROR_TASK, site);
}

static void a_failed_reduction_spoils_only_its_points(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->all, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, give_up, vs_reduce(f->x, vs_piece(f->thirds, 0), VS_SUM), BY(1));
    VS_LAUNCH(f->rt, nothing, vs_read(f->x, f->all)); /* folds both at once */
    assert_int_equal(runs_of_reader(f, vs_read_write(f->x, f->thirds)), 2);
}

static void failure_passes_through_skipped_tasks_and_futures(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, vs_piece(f->thirds, 2)), BY(1));
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(f->x, f->thirds), SUMMED);
    VS_LAUNCH(f->rt, add_input, vs_read_write(f->y, vs_piece(f->thirds, 0)), vs_input(sum));
    assert_int_equal(runs_of_reader(f, vs_read(f->y, f->thirds)), 2);
}

static void a_failed_reader_spoils_nothing(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_read(f->x, f->all), BY(1));
    assert_int_equal(runs_of_reader(f, vs_read_write(f->x, f->thirds)), 3);
}

static void a_write_mends_spoilt_points(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_read_write(f->x, f->thirds), BY(1));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->halves, 0)), BY(7));
    assert_int_equal(runs_of_reader(f, vs_read(f->x, f->thirds)), 1);
    expect_values(f, f->x, 7, 7, 7, 7, 7, 7);
}

static void a_write_on_one_rank_mends_the_points_for_all(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, f->thirds), BY(1));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, f->all), BY(7));
    expect_ok(f, vs_wait_for(f->x, f->all));
    expect_ok(f, vs_evict(f->x, f->all));
    expect_everywhere(f, f->x, 7);
    f->expected_end = VS_ERROR_TASK;
}

static int give_up_late(vs_task *task) {
    if (vs_task_piece(task) == 0) return 0;
    if (vs_task_piece(task) == 1) usleep(3000);
    return vs_task_fail(task, "late number %d", (int)vs_task_piece(task));
}

static void the_earliest_failure_in_launch_order_is_reported(fixture *f) {
    VS_LAUNCH(f->rt, give_up_late, vs_write(f->x, f->thirds));
    VS_LAUNCH(f->rt, give_up, vs_write(f->y, f->thirds), BY(2));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "late number 1|piece 1");
}

static void a_future_reports_only_its_own_ancestors(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, vs_piece(f->halves, 0)), BY(1));
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, vs_piece(f->halves, 1)), BY(2));
    vs_future *spoilt = VS_LAUNCH(f->rt, total, vs_read(f->x, vs_piece(f->halves, 1)), SUMMED);
    VS_LAUNCH(f->rt, number, vs_write(f->y, f->thirds));
    vs_future *sound = VS_LAUNCH(f->rt, total, vs_read(f->y, f->thirds), SUMMED);
    assert_int_equal(sum_over(f, f->y, f->all), 66);
    expect_ok(f, vs_error(f->rt));
    int64_t value = -5;
    assert_int_equal(vs_future_wait(spoilt, &value, sizeof value), VS_ERROR_TASK);
    assert_int_equal(value, -5);
    expect_error(f, VS_ERROR_TASK, "gave up at 2");
    assert_int_equal(value_of(f, sound), 66);
}

static void data_calls_report_only_what_reached_their_data(fixture *f) {
    vs_region *spoilt = vs_piece(f->halves, 1);
    vs_region *sound = vs_piece(f->halves, 0);
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    VS_LAUNCH(f->rt, give_up, vs_read_write(f->x, spoilt), BY(1));
    vs_view view;
    int64_t value = 0;
    expect_ok(f, vs_wait_for(f->x, sound));
    assert_int_equal(vs_wait_for(f->x, spoilt), VS_ERROR_TASK);
    assert_int_equal(vs_export(f->x, vs_box1(6, 7), &value, NULL), VS_ERROR_TASK);
    assert_int_equal(vs_access(f->x, spoilt, VS_READ, &view), VS_ERROR_TASK);
    expect_values(f, f->x, 0, 1, 2, 3, 4, 5);
    expect_ok(f, vs_access(f->x, sound, VS_READ, &view));
    assert_int_equal(((const int64_t *)view.data)[5], 5);
    vs_release(f->x);
    expect_error(f, VS_ERROR_TASK, "gave up at 1");
}

static void a_partition_of_spoilt_colours_is_refused(fixture *f) {
    VS_LAUNCH(f->rt, give_up, vs_write(f->x, vs_piece(f->thirds, 2)), BY(1));
    assert_null(vs_partition_by_colour(f->all, f->x, 1));
    expect_error(f, VS_ERROR_TASK, "gave up at 1");
}

static int return_seven(vs_task *task) {
    (void)task;
    return 7;
}

static void stop_reports_a_failure_that_nobody_waited_for(fixture *f) {
    vs_runtime *runtime = start_runtime("");
    capture_stderr();
    VS_LAUNCH(runtime, return_seven, BY(0));
    vs_status status = vs_stop(runtime);
    const char *said = captured_stderr();
    assert_int_equal(status, VS_ERROR_TASK);
    if (f->rank > 0) return;
    assert_non_null(strstr(said, "return_seven"));
    assert_non_null(strstr(said, " 7"));
    assert_ptr_equal(strchr(said, '\n'), said + strlen(said) - 1);
}

static void a_null_handler_is_silent(fixture *f) {
    vs_on_error(f->rt, NULL, NULL);
    capture_stderr();
    vs_partition_equal(f->all, -1);
    assert_string_equal(captured_stderr(), "");
    f->expected_end = VS_ERROR_ARGUMENT;
}

static void after_an_error_calls_do_nothing_and_take_null(fixture *f) {
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->thirds), BY(3));
    assert_string_equal(vs_error_message(f->rt), "");
    vs_region *root = vs_region_create(f->rt, "backwards", vs_box1(5, 0));
    vs_field *field = vs_field_create(root, "lost", VS_INT64);
    vs_partition *pieces = vs_partition_grow(vs_partition_equal(root, 2), 1);
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(field, pieces), SUMMED);
    assert_true(root == NULL && field == NULL && pieces == NULL && sum == NULL);
    assert_null(vs_region_box(f->all, vs_box1(0, 1)));
    assert_null(vs_piece(pieces, 0));
    assert_int_equal(vs_region_size(root) + vs_partition_pieces(pieces), 0);
    VS_LAUNCH(f->rt, add, vs_read_write(f->y, f->thirds), vs_read(f->x, f->all), BY(1));
    int64_t value = 9;
    assert_int_equal(VS_FILL(f->y, f->all, value), VS_ERROR_ARGUMENT);
    assert_int_equal(vs_import(f->y, vs_box1(0, 1), &value, NULL), VS_ERROR_ARGUMENT);
    assert_int_equal(vs_future_wait(sum, &value, sizeof value), VS_ERROR_ARGUMENT);
    assert_int_equal(vs_export(field, vs_box1(0, 1), &value, NULL), VS_ERROR_ARGUMENT);
    assert_int_equal(vs_wait(f->rt), VS_ERROR_ARGUMENT);
    vs_future_destroy(sum);
    vs_partition_destroy(pieces);
    vs_release(field);
    vs_field_destroy(field);
    vs_region_destroy(root);
    expect_error(f, VS_ERROR_ARGUMENT, "backwards");
    expect_everywhere(f, f->x, 3);
}

/* Its values would not be those of the sequential program. */
static void a_field_that_missed_a_change_cannot_be_read(fixture *f) {
    int64_t value = 1;
    for (int way = 0; way < 5; way++) {
        vs_partition_equal(f->all, -1);
        if (way == 0) VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
        if (way == 1) VS_FILL(f->x, f->all, value);
        if (way == 2) VS_COPY(f->x, f->all, f->y, f->all);
        if (way == 3) vs_import(f->x, vs_box1(0, 1), &value, NULL);
        if (way == 4) vs_regroup(f->thirds, f->y, 1, &f->x, 1, NULL);
        assert_int_equal(vs_export(f->x, vs_box1(0, 1), &value, NULL), VS_ERROR_ARGUMENT);
        expect_everywhere(f, f->y, 0);
        expect_error(f, VS_ERROR_ARGUMENT, "vs_partition_equal");
        restart(f, "");
    }
}

static void names_are_copied_and_stay_text(fixture *f) {
    char name[2000];
    memset(name, 'n', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    memcpy(name, "%s%n", 4);
    vs_field *field = vs_field_create(f->all, name, VS_INT64);
    memset(name, '?', 4);
    VS_LAUNCH(f->rt, nothing, vs_write(field, f->all), vs_read(field, f->all));
    expect_error(f, VS_ERROR_ARGUMENT, "%s%nnnn|failures.c");
}

const test failure_tests[] = {TEST(readers_of_a_failed_writer_are_skipped),
                              TEST(a_failed_reduction_spoils_only_its_points),
                              TEST(failure_passes_through_skipped_tasks_and_futures),
                              TEST(a_failed_reader_spoils_nothing),
                              TEST(a_write_mends_spoilt_points),
                              TEST(a_write_on_one_rank_mends_the_points_for_all),
                              TEST(the_earliest_failure_in_launch_order_is_reported),
                              TEST(a_future_reports_only_its_own_ancestors),
                              TEST(data_calls_report_only_what_reached_their_data),
                              TEST(a_partition_of_spoilt_colours_is_refused),
                              TEST_ONCE(stop_reports_a_failure_that_nobody_waited_for),
                              TEST_ONCE(a_null_handler_is_silent),
                              TEST(after_an_error_calls_do_nothing_and_take_null),
                              TEST_ONCE(a_field_that_missed_a_change_cannot_be_read),
                              TEST_ONCE(names_are_copied_and_stay_text),
                              {0}};
