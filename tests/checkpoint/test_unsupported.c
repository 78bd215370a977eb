#include "sample.h"

static void both_calls_say_that_hdf5_is_missing(void **state) {
    (void)state;
    sample saver = sample_start(SMALL_FIELDS);
    assert_int_equal(sample_save(&saver, "unused.h5", 1), VS_ERROR_UNSUPPORTED);
    stop_with(saver.runtime, VS_ERROR_UNSUPPORTED, "need HDF5");
    sample loader = sample_start(SMALL_FIELDS);
    assert_int_equal(sample_load(&loader, "unused.h5", &(int64_t){0}), VS_ERROR_UNSUPPORTED);
    stop_with(loader.runtime, VS_ERROR_UNSUPPORTED, "need HDF5");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_calls_say_that_hdf5_is_missing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
