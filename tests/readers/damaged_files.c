/* Good files with a few seeded edits each: a reader must give something sound, or a cause. */
#include "common/assertions.h"
#include "common/random.h"
#include "fuzz.h"

#include <stdio.h>
#include <string.h>

enum { TRIALS = 3000 };

/* Replaces a few bytes, mostly near the end, by a word that some format cares about. */
static size_t mutate(uint8_t *bytes, size_t size, random_stream *stream) {
    static const char *const words[] = {"",          "\n",         "\r",
                                        " ",         "\t",         "%",
                                        "#",         ">",          ";",
                                        "*",         "-",          "+",
                                        "0",         "1",          "2",
                                        "3",         "9",          ".",
                                        "e",         "a",          "Z",
                                        "e999",      "array",      "pattern",
                                        "symmetric", "2147483647", "9223372036854775808"};
    const char *word = words[random_below(stream, COUNT_OF(words))];
    size_t at = size - (size_t)random_below(stream, 1 + random_below(stream, (int64_t)size + 1));
    size_t removed = (size_t)random_below(stream, 3), added = strlen(word);
    if (removed > size - at) removed = size - at;
    memmove(bytes + at + added, bytes + at + removed, size - at - removed);
    for (size_t i = 0; i < added; i++) bytes[at + i] = (uint8_t)word[i];
    if (random_below(stream, 8) == 0) bytes[at] = (uint8_t)random_bits(stream);
    if (random_below(stream, 16) == 0) return at;
    return size + added - removed;
}

static void damage(format format, const char *sample) {
    assert_true(reader_accepts(format, sample, strlen(sample)));
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        random_stream stream = random_for(9, trial);
        uint8_t bytes[512] = {0};
        size_t size = (size_t)snprintf((char *)bytes, sizeof bytes, "%s", sample);
        for (int64_t left = random_below(&stream, 4); left >= 0; left--)
            size = mutate(bytes, size, &stream);
        accepted += reader_accepts(format, bytes, size);
    }
    assert_in_range(accepted, TRIALS / 100, TRIALS - TRIALS / 10);
}

static void matrices(void **state) {
    (void)state;
#define BANNER "%%MatrixMarket matrix "
    damage(MATRIX_MARKET, BANNER "coordinate real general\n2 3 2\n1 3 -1.5\n2 1 2e3");
    damage(MATRIX_MARKET, "\xEF\xBB\xBF" BANNER "coordinate integer general\r\n%\r\n 1\t1 1 \r\n"
                          "% between\r\n+1 01 7 % after\r\n\r\n");
    damage(MATRIX_MARKET, BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n");
    damage(MATRIX_MARKET, BANNER "coordinate complex hermitian\n2 2 1\n2 1 3 4\n");
    damage(MATRIX_MARKET, BANNER "array real general\n2 2\n1\n2\n3\ninf\n");
    damage(MATRIX_MARKET, BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n");
}

static void sequences(void **state) {
    (void)state;
    damage(FASTA, "; note\r\n>one sample\r\nACGTacgtNN\r\n\r\nTTGA ccga*\r\n");
}

static void decks(void **state) {
    (void)state;
    damage(DECK, "meshtype pie\nmeshparams 1000 2000 45.0 1.5\nbcx 0 1\ncstop 100\n"
                 "subregion 0 1 0 1\nrinit 1.0\ndtinit 1e-3\n# end\n");
    damage(DECK, "meshtype hex\nmeshparams 10 20 4.0 1.5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices),
        cmocka_unit_test(sequences),
        cmocka_unit_test(decks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
