#include "assertions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("expected \"%s\" in:\n%s", part, text);
}

void prepare_ranks(void) {
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (rank == NULL) rank = getenv("PMI_RANK");
    if (rank == NULL) return;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    if (strcmp(rank, "0") != 0 && freopen("/dev/null", "w", stdout) == NULL) abort();
}

vs_runtime *start_quietly(const char *settings) {
    vs_runtime *runtime = vs_start(settings);
    assert_int_equal(vs_error(runtime), VS_OK);
    vs_on_error(runtime, NULL, NULL);
    return runtime;
}

void stop_with(vs_runtime *runtime, vs_status status, const char *part) {
    assert_int_equal(vs_wait(runtime), status);
    assert_contains(vs_error_message(runtime), part);
    assert_int_equal(vs_stop(runtime), status);
}
