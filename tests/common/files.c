#include "files.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[PATH_MAX];

int enter_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/viewshed-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    remove(path); /* some file systems flush a file that is rewritten in place */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

char *read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    char *text = NULL;
    size_t capacity = 0;
    bool empty = getdelim(&text, &capacity, '\0', file) < 0;
    fclose(file);
    if (!empty) return text;
    free(text);
    return strdup("");
}

double *read_doubles(const char *path, int64_t count) {
    char *text = read_text(path), *next = text;
    double *values = calloc((size_t)count, sizeof *values);
    for (int64_t i = 0; i < count; i++, next++) {
        values[i] = strtod(next, &next);
        assert_int_equal(*next, '\n');
    }
    assert_int_equal(*next, '\0');
    free(text);
    return values;
}

const char *public_data(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", DATA_DIR, name);
    if (access(path, R_OK) == 0) return path;
    print_message("skipped: %s is absent\n", path);
    skip();
    return NULL;
}

void assert_same_file(const char *path, const char *other) {
    char *text = read_text(path), *other_text = read_text(other);
    if (strcmp(text, other_text) != 0) fail_msg("%s and %s differ", path, other);
    free(text);
    free(other_text);
}
