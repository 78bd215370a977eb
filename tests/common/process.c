#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"

/* Both sanitizers' runtimes have this, under gcc and clang alike. */
extern void __sanitizer_print_stack_trace(void) __attribute__((weak));

bool sanitized(void) { return __sanitizer_print_stack_trace != NULL; }

static int64_t status_number(const char *key) {
    FILE *status = fopen("/proc/self/status", "r");
    assert_non_null(status);
    char line[256];
    int64_t number = -1;
    while (number < 0 && fgets(line, sizeof line, status) != NULL)
        if (strncmp(line, key, strlen(key)) == 0) number = strtoll(line + strlen(key), NULL, 10);
    fclose(status);
    assert_true(number >= 0);
    return number;
}

int64_t resident_bytes(void) { return status_number("VmRSS:") * 1024; }

int64_t mapped_bytes(void) { return status_number("VmSize:") * 1024; }

int64_t thread_count(void) { return status_number("Threads:"); }

int64_t peak_resident_bytes(void) { return status_number("VmHWM:") * 1024; }

void reset_peak_resident_bytes(void) {
    FILE *control = fopen("/proc/self/clear_refs", "w");
    assert_non_null(control);
    fputs("5", control);
    assert_int_equal(fclose(control), 0);
}

int64_t cpu_microseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static FILE *capture;
static int real_stderr;

void capture_stderr(void) {
    capture = tmpfile();
    assert_non_null(capture);
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

const char *captured_stderr(void) {
    static char text[4096];
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(capture);
    text[fread(text, 1, sizeof text - 1, capture)] = '\0';
    fclose(capture);
    return text;
}
