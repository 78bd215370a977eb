#include "fuzz.h"

#include "align/sequence.h"
#include "common/matrix_market.h"
#include "hydro/deck.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "not so: %s\n", #condition), abort()))

static bool try_matrix(const char *path, char error[TEXT_ERROR_SIZE]) {
    matrix_file file;
    int64_t count = 0;
    if (matrix_open(&file, path))
        for (matrix_entry entry; matrix_next(&file, &entry); count++) {
            REQUIRE(entry.row >= 0 && entry.row < file.rows);
            REQUIRE(entry.column >= 0 && entry.column < file.columns);
        }
    matrix_close(&file);
    memcpy(error, file.text.error, TEXT_ERROR_SIZE);
    if (!text_ok(&file.text)) return false;
    REQUIRE(count >= file.stored && count <= 2 * file.stored);
    return true;
}

static bool try_fasta(const char *path, char error[TEXT_ERROR_SIZE]) {
    sequence read;
    const bool accepted = fasta_read(path, &read, error);
    REQUIRE(accepted == (read.length > 0));
    for (int64_t i = 0; i < read.length; i++)
        REQUIRE(isupper((unsigned char)read.letters[i]) || read.letters[i] == '*');
    free(read.letters);
    return accepted;
}

static bool try_deck(const char *path, char error[TEXT_ERROR_SIZE]) {
    deck read;
    if (!deck_read(path, &read, error)) return false;
    mesh *m = &read.mesh;
    mesh_cut(m, 12);
    const int64_t zones = mesh_end(m, ZONES), sides = mesh_end(m, SIDES);
    REQUIRE(zones >= 1 && zones <= DECK_MAX_ZONES);
    REQUIRE(sides >= 3 * zones && sides <= MAX_CORNERS * zones);
    REQUIRE(m->extent[X] > 0 && m->extent[Y] > 0 && isfinite(m->extent[X] / 2 + m->extent[Y] / 2));
    REQUIRE(read.first_step > 0 && read.outside.density > 0 && read.stop_cycle >= 0);
    REQUIRE(read.walls[X].count <= DECK_MAX_WALLS && read.walls[Y].count <= DECK_MAX_WALLS);
    return true;
}

bool reader_accepts(format format, const void *bytes, size_t size) {
    static bool (*const readers[])(const char *, char *) = {
        [MATRIX_MARKET] = try_matrix, [FASTA] = try_fasta, [DECK] = try_deck};
    char path[32], error[TEXT_ERROR_SIZE];
    const int file = memfd_create("input", 0);
    REQUIRE(write(file, bytes, size) == (ssize_t)size);
    const size_t length = (size_t)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const bool accepted = readers[format](path, error);
    close(file);

    REQUIRE(accepted == (error[0] == '\0'));
    REQUIRE(accepted || (strncmp(error, path, length) == 0 && strlen(error) > length + 10));
    for (const char *c = error; *c; c++) REQUIRE(isprint((unsigned char)*c));
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (format format = 0; format < FORMAT_COUNT; format++) reader_accepts(format, bytes, size);
    return 0;
}
