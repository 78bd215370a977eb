/* What must hold of the Matrix Market reader on any bytes at all. The tests feed it seeded
 * mutations. To fuzz it without end:
 *
 *     clang -D_GNU_SOURCE -Iexamples -fsanitize=fuzzer,address,undefined tests/readers/fuzz.c \
 *         examples/common/{matrix_market,numbers,text}.c -o fuzz && ./fuzz
 */
#include "fuzz.h"

#include "common/matrix_market.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "not so: %s\n", what);
    abort();
}

static void read_anything(const char *path) {
    matrix_file file;
    int64_t count = 0;
    if (matrix_open(&file, path))
        for (matrix_entry entry; matrix_next(&file, &entry); count++)
            require(entry.row >= 0 && entry.row < file.rows && entry.column >= 0 &&
                        entry.column < file.columns,
                    "entries lie in the matrix");
    matrix_close(&file);
    if (text_ok(&file.text))
        require(count >= file.stored && count <= 2 * file.stored, "every entry is given");
    else
        require(strstr(file.text.error, path) == file.text.error, "an error names the file");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("input", 0);
    require(write(descriptor, bytes, size) == (ssize_t)size, "the input can be written");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    read_anything(path);
    close(descriptor);
    return 0;
}
