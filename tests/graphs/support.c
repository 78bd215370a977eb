#include "support.h"

#include <stdlib.h>
#include <string.h>

plain_matrix plain_read(const char *path) {
    matrix_file file;
    assert_true(matrix_open(&file, path));
    plain_matrix matrix = {file.rows, 0, calloc(2 * (size_t)file.stored + 1, sizeof(matrix_entry))};
    while (matrix_next(&file, &matrix.entries[matrix.count])) matrix.count++;
    matrix_close(&file);
    assert_string_equal(file.text.error, "");
    return matrix;
}

void assert_same_everywhere(const char *command) {
    static const struct {
        int ranks;
        const char *settings;
    } ways[] = {{1, "workers=3"},
                {1, "analysis=painter"},
                {1, "analysis=warnock"},
                {1, "check=on"},
                {3, "workers=2"}};

    outcome first = run_example(1, "workers=1", "%s --output first", command);
    assert_succeeded(first);
    char *printed = strdup(first.out);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (ways[i].ranks > 1 && !have_ranks()) continue;
        outcome again = run_example(ways[i].ranks, ways[i].settings, "%s --output again", command);
        assert_succeeded(again);
        assert_string_equal(again.out, printed);
        assert_same_file("first", "again");
    }
    free(printed);
}
