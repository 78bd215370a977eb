#include "common/matrix_market.h"
#include "common/files.h"
#include "common/random.h"

#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

/* A file, and its entries as "row column real imaginary;". */
static const char *const GOOD[][2] = {
    {GENERAL "2 3 2\n1 3 -1.5\n2 1 2e3", "0 2 -1.5 0;1 0 2000 0;"},
    {"\xEF\xBB\xBF\r\n%%matrixmarket MATRIX Coordinate Integer GENERAL\r\n%\r\n\r\n"
     " 1\t1 2 \r\n% between\r\n1 1 0\r\n\r\n+1 01 7 % after\r\n\r\n",
     "0 0 0 0;0 0 7 0;"},
    {BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", "1 0 1 0;0 1 1 0;1 1 1 0;"},
    {BANNER "coordinate complex hermitian\n2 2 1\n2 1 3 4\n", "1 0 3 4;0 1 3 -4;"},
    {BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 3 4\n", "1 0 3 4;0 1 -3 -4;"},
    {BANNER "array real general\n2 2\n1\n2\n3\ninf\n", "0 0 1 0;1 0 2 0;0 1 3 0;1 1 inf 0;"},
    {BANNER "array real symmetric\n2 2\n1\n2\n3\n", "0 0 1 0;1 0 2 0;0 1 2 0;1 1 3 0;"},
    {BANNER "array real skew-symmetric\n1 1\n", ""},
    {GENERAL "0 0 0\n", ""},
    {"%MatrixMarket matrix coordinate double general\n1 1 1\n1 1 0.5\n", "0 0 0.5 0;"},
    {BANNER "coordinate unsigned-integer general\n1 1 1\n1 1 5\n", "0 0 5 0;"},
};

/* A file, and how its error starts. */
static const char *const BAD[][2] = {
    {"", "m.mtx: the file is empty"},
    {"2 2 1\n1 1 1\n", "m.mtx:1: not a Matrix Market file"},
    {"%%MatrixMarket vector coordinate real general\n", "m.mtx:1: the banner has 'vector'"},
    {BANNER "coordinate real\n", "m.mtx:1: the banner ends early"},
    {BANNER "coordinate \033[2J general\n", "m.mtx:1: the banner has '?[2J'"},
    {BANNER "array pattern general\n", "m.mtx:1: an array cannot be a pattern"},
    {GENERAL "% only this\n", "m.mtx:2: the file ends before the line of sizes"},
    {GENERAL "2 2\n", "m.mtx:2: the number of entries is missing"},
    {GENERAL "2 -2 1\n", "m.mtx:2: the number of columns -2 is out of range"},
    {GENERAL "99999999999999999999 2 1\n", "m.mtx:2: the number of rows 99999999999999999999 is"},
    {GENERAL "9 9 1000000000\n1 1 1\n", "m.mtx:2: 1000000000 entries cannot fit in a file of"},
    {BANNER "array real general\n2000000000 2000000000\n", "2000000000, but the limit is"},
    {BANNER "coordinate real symmetric\n2 3 0\n", "m.mtx:2: the matrix is 2 x 3, but a symmetric"},
    {GENERAL "2 2 2\n1 1 1\n", "m.mtx:3: the file is truncated: it ends after 1 of 2 entries"},
    {GENERAL "2 2 1\n1 1 1\n\n2 2 1\n", "m.mtx:5: more entries than the 1"},
    {GENERAL "2 2 1\n0 1 1\n", "m.mtx:3: the row index 0 is out of range (1 to 2)"},
    {GENERAL "3 2 1\n3 3 1\n", "m.mtx:3: the column index 3 is out of range (1 to 2)"},
    {GENERAL "2 2 1\n1.5 1 1\n", "m.mtx:3: the row index '1.5' is not a whole number"},
    {GENERAL "2 2 1\n1 1\n", "m.mtx:3: the value is missing"},
    {GENERAL "2 2 1\n1 1 1,5\n", "m.mtx:3: the value '1,5' is not a number"},
    {GENERAL "2 2 1\n1 1 1 1\n", "m.mtx:3: unexpected '1' at the end of the line"},
};

/* The entries of a small file, or else its error. */
static const char *describe(const char *contents) {
    static matrix_file file;
    static char entries[256];
    write_text("m.mtx", contents);
    entries[0] = '\0';
    matrix_entry e;
    if (matrix_open(&file, "m.mtx"))
        while (matrix_next(&file, &e))
            sprintf(strchr(entries, '\0'), "%" PRId64 " %" PRId64 " %g %g;", e.row, e.column,
                    e.real, e.imaginary);
    matrix_close(&file);
    return text_ok(&file.text) ? entries : file.text.error;
}

static void good_files_give_their_entries(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++)
        assert_string_equal(describe(GOOD[i][0]), GOOD[i][1]);
}

static void bad_files_give_line_and_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(BAD); i++) assert_contains(describe(BAD[i][0]), BAD[i][1]);
}

/* A weighted sum that ignores the entries' order and any zeros. It is exact on small integers. */
static double fingerprint(const char *path) {
    matrix_file file;
    matrix_entry e;
    double sum = 0;
    if (matrix_open(&file, path))
        while (matrix_next(&file, &e)) {
            random_stream weights = random_for((uint64_t)e.row, e.column);
            sum += e.real * (double)random_below(&weights, 1 << 30);
            sum += e.imaginary * (double)random_below(&weights, 1 << 30);
        }
    matrix_close(&file);
    assert_string_equal(file.text.error, "");
    return sum;
}

static void public_files_read_and_match_their_expansions(void **state) {
    (void)state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/{matrices,matrix-market-forms,matrix-market-forms/*}/*.mtx",
             public_data("."));
    glob_t found;
    assert_int_equal(glob(path, GLOB_BRACE, NULL, &found), 0);
    int pairs = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i], *general = strstr(name, "_general");
        double sum = fingerprint(name);
        assert_true(sum != 0);
        if (!general || strstr(name, "hermitian_real")) continue; /* which has no short form */
        snprintf(path, sizeof path, "%.*s.mtx", (int)(general - name), name);
        assert_true(fingerprint(path) == sum);
        pairs++;
    }
    globfree(&found);
    assert_true(pairs > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good_files_give_their_entries),
        cmocka_unit_test(bad_files_give_line_and_cause),
        cmocka_unit_test(public_files_read_and_match_their_expansions),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
