/* To fuzz: clang -fsanitize=fuzzer,address,undefined with this test's sources, but test_deck.c. */
#include "read_any.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool holds) {
    if (!holds) abort();
}

static void check_accepted(deck accepted) {
    mesh *m = &accepted.mesh;
    mesh_cut(m, 12);
    int64_t zones = mesh_end(m, ZONES), sides = mesh_end(m, SIDES);
    require(zones >= 1 && zones <= DECK_MAX_ZONES);
    require(sides >= 3 * zones && sides <= MAX_CORNERS * zones);
    require(m->extent[X] > 0 && m->extent[Y] > 0 && isfinite(m->extent[X] / 2 + m->extent[Y] / 2));
    require(accepted.first_step > 0 && accepted.outside.density > 0 && accepted.stop_cycle >= 0);
    require(accepted.walls[X].count <= DECK_MAX_WALLS && accepted.walls[Y].count <= DECK_MAX_WALLS);
}

bool read_any(const void *bytes, size_t size, deck *out, char error[TEXT_ERROR_SIZE]) {
    char path[32], message[TEXT_ERROR_SIZE];
    int file = memfd_create("deck", 0);
    require(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    size_t length = (size_t)snprintf(path, sizeof path, "/dev/fd/%d", file);
    bool accepted = deck_read(path, out, message);
    close(file);

    error[0] = '\0';
    if (accepted) {
        check_accepted(*out);
    } else {
        require(strncmp(message, path, length) == 0 && strlen(message) > length + 10);
        snprintf(error, TEXT_ERROR_SIZE, "deck%.900s", message + length);
    }
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    deck out;
    char error[TEXT_ERROR_SIZE];
    read_any(bytes, size, &out, error);
    return 0;
}
