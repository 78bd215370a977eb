/* What befalls a file, or the one process that saves it. */
#include "common/files.h"
#include "sample.h"

#include <errno.h>
#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char PATH[] = "mishap.h5";
enum { FIXTURE_ROOM = 1 << 14 };

static size_t read_fixture(unsigned char bytes[FIXTURE_ROOM]) {
    FILE *file = fopen(FIXTURE, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, FIXTURE_ROOM, file);
    fclose(file);
    return size;
}

static void write_file(const void *bytes, size_t size) {
    remove(PATH);
    write_bytes(PATH, bytes, size);
}

static void damage_to_any_byte_is_refused(void **state) {
    (void)state;
    unsigned char bytes[FIXTURE_ROOM];
    size_t size = read_fixture(bytes);
    for (size_t at = 0; at < size; at++) {
        if (at < size - 200 && at % 13 != 0) continue; /* one checksum covers all of the start */
        bytes[at] ^= (unsigned char)(1 << at % 8);
        write_file(bytes, size);
        bytes[at] ^= (unsigned char)(1 << at % 8);
        expect_refusal(SMALL_FIELDS, PATH, at < size - 24 ? "it is damaged" : "");
    }
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    unsigned char bytes[FIXTURE_ROOM];
    size_t size = read_fixture(bytes);
    for (size_t lost = 1; lost <= size; lost += 53) {
        write_file(bytes, size - lost);
        expect_refusal(SMALL_FIELDS, PATH, size - lost > 100 ? "it is truncated" : "");
    }
}

static int reads_until_failure = -1;

/* The linker sends the library's reads here. */
ssize_t failing_pread(int file, void *bytes, size_t size, off_t offset) __asm__("__wrap_pread");
ssize_t real_pread(int file, void *bytes, size_t size, off_t offset) __asm__("__real_pread");

ssize_t failing_pread(int file, void *bytes, size_t size, off_t offset) {
    if (reads_until_failure < 0 || reads_until_failure-- > 0)
        return real_pread(file, bytes, size, offset);
    errno = EIO;
    return -1;
}

static void a_failed_read_leaves_old_values_or_unreadable_ones(void **state) {
    (void)state;
    int kept = 0, lost = 0;
    for (bool failed = true; failed;) {
        sample s = sample_start(SMALL_FIELDS);
        sample_set(&s, 7, 2);
        reads_until_failure = kept + lost;
        failed = sample_load(&s, FIXTURE, &(int64_t){0}) != VS_OK;
        reads_until_failure = -1;
        double grid[3][4];
        bool readable = vs_export(s.fields[0], SMALL_FIELDS[0].bounds, grid, NULL) == VS_OK;
        if (readable) sample_expect_exported(&s, failed ? 7 : 42);
        if (failed) ++*(readable ? &kept : &lost);
        stop_with(s.runtime, failed ? VS_ERROR_FILE : VS_OK, failed ? "version1.h5: " : "");
    }
    assert_true(kept > 0 && lost > 0);
}

static void other_hdf5_files_are_refused(void **state) {
    (void)state;
    unsigned char bytes[FIXTURE_ROOM];
    write_file(bytes, read_fixture(bytes) - 24); /* without the checksum that would be broken */
    hid_t file = H5Fopen(PATH, H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t version = H5Aopen(file, "viewshed_checkpoint", H5P_DEFAULT);
    H5Awrite(version, H5T_NATIVE_INT, &(int){2});
    H5Aclose(version);
    H5Fclose(file);
    expect_refusal(SMALL_FIELDS, PATH, "it has format version 2, and this library reads version 1");

    H5Fclose(H5Fcreate(PATH, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    expect_refusal(SMALL_FIELDS, PATH, "it is HDF5, but not a checkpoint");
}

static void a_link_and_a_private_mode_survive_a_save(void **state) {
    (void)state;
    write_file("left by a crash", 15);
    assert_int_equal(chmod(PATH, 0644) | rename(PATH, "mishap.h5.partial"), 0);
    write_file("old", 3);
    remove("link.h5");
    assert_int_equal(chmod(PATH, 0600) | symlink(PATH, "link.h5"), 0);
    sample s = sample_start(SMALL_FIELDS);
    sample_set(&s, 3, 1);
    sample_save(&s, "link.h5", 3);
    stop_with(s.runtime, VS_OK, "");
    remove("link.h5");

    struct stat status;
    assert_int_equal(saved_generation(SMALL_FIELDS, PATH, 1), 3);
    assert_true(stat(PATH, &status) == 0 && (status.st_mode & 0777) == 0600);
}

/* Saves generation after generation, and writes each to the pipe once it is saved. */
static _Noreturn void save_until_killed(const field_plan *plans, int64_t generation, int pipe) {
    sample s = sample_start(plans);
    for (;; generation++) {
        sample_set(&s, generation, 2);
        if (sample_save(&s, PATH, generation) != VS_OK) _exit(1);
        if (write(pipe, &generation, sizeof generation) < 0) _exit(1);
    }
}

static void a_kill_at_any_moment_leaves_a_whole_checkpoint(void **state) {
    (void)state;
    const field_plan plans[] = {{"a", VS_DOUBLE, 8, {1, {0}, {140000}}}, SMALL_FIELDS[0], {0}};
    int64_t generation = 0;
    for (useconds_t delay = 0; delay < 10000; delay += 500) {
        int ends[2], status;
        assert_int_equal(pipe(ends), 0);
        pid_t saver = fork();
        if (saver == 0) {
            close(ends[0]);
            save_until_killed(plans, generation + 1, ends[1]);
        }
        close(ends[1]);
        assert_int_equal(read(ends[0], &generation, sizeof generation), sizeof generation);
        usleep(delay);
        kill(saver, SIGKILL);
        waitpid(saver, &status, 0);
        assert_true(WIFSIGNALED(status));
        while (read(ends[0], &generation, sizeof generation) > 0) continue;
        close(ends[0]);
        int64_t found = saved_generation(plans, PATH, 1);
        assert_in_range(found, generation, generation + 1);
    }
}

static int remove_files(void **state) {
    (void)state;
    remove("mishap.h5.partial");
    return remove(PATH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_moment_leaves_a_whole_checkpoint),
        cmocka_unit_test(damage_to_any_byte_is_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_failed_read_leaves_old_values_or_unreadable_ones),
        cmocka_unit_test(other_hdf5_files_are_refused),
        cmocka_unit_test(a_link_and_a_private_mode_survive_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, remove_files);
}
