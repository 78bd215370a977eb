/* The runtime inside a program that uses MPI itself: manners LEVEL, or manners alone. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <viewshed_mpi.h>

#include "common/kernels.h"

static int granted;
static pthread_t main_thread;
static atomic_int calls, calls_from_workers;

static void note_call(void) {
    calls++;
    if (!pthread_equal(pthread_self(), main_thread)) calls_from_workers++;
}

/* The profiling interface lets a program stand between the library and MPI. */
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    note_call();
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status) {
    note_call();
    return PMPI_Improbe(source, tag, comm, flag, message, status);
}

static const char *several_workers(void) { return granted == MPI_THREAD_SINGLE ? "" : "workers=3"; }

/* Each piece adds 1 to all points, in turn. Returns the value that they end with. */
static int64_t pass_around(vs_runtime *runtime, int rounds) {
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, POINTS));
    vs_field *counts = vs_field_create(root, "counts", VS_INT64);
    vs_partition *all = vs_partition_grow(vs_partition_equal(root, vs_ranks(runtime)), POINTS);
    for (int round = 0; round < rounds; round++)
        VS_LAUNCH(runtime, add, vs_read_write(counts, all), BY(1));
    usleep(5000); /* workers that may call MPI now have the chance */
    int64_t value = -1;
    assert_int_equal(vs_export(counts, vs_box1(0, 1), &value, NULL), VS_OK);
    assert_int_equal(vs_wait(runtime), VS_OK);
    return value;
}

static void it_keeps_to_the_thread_level(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start_on(MPI_COMM_WORLD, several_workers());
    assert_int_equal(vs_workers(runtime), granted == MPI_THREAD_SINGLE ? 1 : 3);
    assert_int_equal(pass_around(runtime, 20), 20 * vs_ranks(runtime));
    assert_int_equal(vs_stop(runtime), VS_OK);
    assert_true(calls > 0);
    if (granted < MPI_THREAD_MULTIPLE) assert_int_equal(calls_from_workers, 0);
}

static void it_is_silent_after_a_wait(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start_on(MPI_COMM_WORLD, several_workers());
    pass_around(runtime, 2);
    int before = calls;
    usleep(20000);
    MPI_Barrier(MPI_COMM_WORLD);
    assert_int_equal(calls, before);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static void it_does_not_take_or_send_the_callers_messages(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start_on(MPI_COMM_WORLD, NULL);
    int rank = vs_rank(runtime);
    int received = -1;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    assert_int_equal(pass_around(runtime, 2), 2 * vs_ranks(runtime));
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(received, rank);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static void sub_communicators_run_different_programs(void **state) {
    (void)state;
    int rank = 0;
    int part_rank = 0;
    int part_size = 0;
    MPI_Comm part;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &part);
    MPI_Comm_rank(part, &part_rank);
    MPI_Comm_size(part, &part_size);
    vs_runtime *runtime = vs_start_on(part, NULL);
    MPI_Comm_free(&part);
    assert_int_equal(vs_rank(runtime), part_rank);
    assert_int_equal(vs_ranks(runtime), part_size);
    assert_int_equal(pass_around(runtime, 3 + rank % 2), (3 + rank % 2) * part_size);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static void plain_start_joins_the_callers_mpi_and_leaves_it_running(void **state) {
    (void)state;
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    vs_runtime *joined = vs_start(NULL);
    vs_runtime *apart = vs_start("mpi=off");
    assert_int_equal(pass_around(joined, 1), size);
    assert_int_equal(pass_around(apart, 1), 1);
    assert_int_equal(vs_stop(apart), VS_OK);
    assert_int_equal(vs_stop(joined), VS_OK);
    int finalized = 1;
    MPI_Finalized(&finalized);
    assert_false(finalized);
}

static void expect_start_refused(MPI_Comm communicator, const char *cause) {
    vs_runtime *runtime = vs_start_on(communicator, NULL);
    assert_non_null(strstr(vs_error_message(runtime), cause));
    assert_int_equal(vs_stop(runtime), VS_ERROR_ARGUMENT);
}

static void a_null_communicator_is_refused(void **state) {
    (void)state;
    expect_start_refused(MPI_COMM_NULL, "MPI_COMM_NULL");
}

static void without_a_launcher_mpi_is_not_started(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start(NULL);
    assert_int_equal(pass_around(runtime, 2), 2);
    assert_int_equal(vs_stop(runtime), VS_OK);
    expect_start_refused(MPI_COMM_WORLD, "initialised");
    int started = 1;
    MPI_Initialized(&started);
    assert_false(started);
}

static int level_named(const char *name) {
    if (strcmp(name, "single") == 0) return MPI_THREAD_SINGLE;
    if (strcmp(name, "funneled") == 0) return MPI_THREAD_FUNNELED;
    return strcmp(name, "serialized") == 0 ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
}

int main(int argc, char **argv) {
    const struct CMUnitTest alone[] = {cmocka_unit_test(without_a_launcher_mpi_is_not_started)};
    const struct CMUnitTest inside[] = {
        cmocka_unit_test(it_keeps_to_the_thread_level),
        cmocka_unit_test(it_is_silent_after_a_wait),
        cmocka_unit_test(it_does_not_take_or_send_the_callers_messages),
        cmocka_unit_test(sub_communicators_run_different_programs),
        cmocka_unit_test(plain_start_joins_the_callers_mpi_and_leaves_it_running),
        cmocka_unit_test(a_null_communicator_is_refused)};
    main_thread = pthread_self();
    if (argc < 2 || strcmp(argv[1], "alone") == 0) return cmocka_run_group_tests(alone, NULL, NULL);
    prepare_ranks();
    MPI_Init_thread(NULL, NULL, level_named(argv[1]), &granted);
    int failed = cmocka_run_group_tests(inside, NULL, NULL);
    MPI_Finalize();
    return failed;
}
