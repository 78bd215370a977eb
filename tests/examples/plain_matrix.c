#include "plain_matrix.h"

#include "common/assertions.h"

#include <stdlib.h>

plain_matrix plain_read(const char *path) {
    matrix_file file;
    assert_true(matrix_open(&file, path));
    plain_matrix matrix = {file.rows, 0, calloc(2 * (size_t)file.stored + 1, sizeof(matrix_entry))};
    while (matrix_next(&file, &matrix.entries[matrix.count])) matrix.count++;
    matrix_close(&file);
    assert_string_equal(file.text.error, "");
    return matrix;
}
