#include "hydro/deck.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

const deck DECK_DEFAULTS = {
    .mesh = {.pieces = {1, 1}},
    .gas = {.gamma = 5.0 / 3, .viscous_gamma = 5.0 / 3, .hourglass = 0.5, .square_viscosity = 2},
    .outside = {.density = 1},
    .inside = {.density = 1},
    .subregion = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}},
    .first_step = 1e99,
    .longest_step = 1e99,
    .step_growth = 1.2,
    .courant = 0.6,
    .volume_courant = 0.1,
    .stop_time = 1e99,
    .stop_cycle = 999999,
};

/* ---- Values. Each reader takes the rest of a key's line. ---- */

typedef bool (*value_reader)(text_file *text, const char *key, void *value);

static bool any_real(text_file *text, const char *key, void *value) {
    return text_real(text, key, value);
}

static bool at_least(text_file *text, const char *key, double least, double *value) {
    if (!text_real(text, key, value)) return false;
    return *value >= least || text_fail(text, "%s must be %g or more, not %g", key, least, *value);
}

static bool from_zero(text_file *text, const char *key, void *value) {
    return at_least(text, key, 0, value);
}

static bool from_one(text_file *text, const char *key, void *value) {
    return at_least(text, key, 1, value);
}

static bool positive(text_file *text, const char *key, void *value) {
    double *real = value;
    if (!text_real(text, key, real)) return false;
    return *real > 0 || text_fail(text, "%s must be positive, not %g", key, *real);
}

static bool cycle_count(text_file *text, const char *key, void *value) {
    return text_integer(text, key, 0, INT64_C(1) << 53, value);
}

static bool ignored(text_file *text, const char *key, void *value) {
    (void)key, (void)value;
    while (text_word(text)) continue;
    return true;
}

static bool mesh_type(text_file *text, const char *key, void *value) {
    static const char *const names[] = {
        [MESH_RECT] = "rect", [MESH_PIE] = "pie", [MESH_HEX] = "hex"};
    const char *word = text_word(text);
    for (mesh_kind kind = MESH_RECT; word && kind <= MESH_HEX; kind++)
        if (strcasecmp(word, names[kind]) == 0) {
            *(mesh_kind *)value = kind;
            return true;
        }
    return text_fail(text, "%s must be rect, pie or hex, not '%.40s'", key, word ? word : "");
}

/* An extent that is not given stays 0, since its default depends on the type. */
static bool mesh_size(text_file *text, const char *key, void *value) {
    mesh *m = (mesh *)((char *)value - offsetof(mesh, zones));
    text_integer(text, "meshparams: nzx", 1, DECK_MAX_ZONES_ACROSS, &m->zones[X]);
    m->zones[Y] = m->zones[X];
    if (text_has_word(text))
        text_integer(text, "meshparams: nzy", 1, DECK_MAX_ZONES_ACROSS, &m->zones[Y]);
    if (text_has_word(text)) positive(text, "meshparams: lenx", &m->extent[X]);
    if (text_has_word(text)) positive(text, "meshparams: leny", &m->extent[Y]);
    if (!text_ok(text)) return false;
    return m->zones[X] * m->zones[Y] <= DECK_MAX_ZONES ||
           text_fail(text, "%s asks for %" PRId64 " zones, and the limit is %" PRId64, key,
                     m->zones[X] * m->zones[Y], DECK_MAX_ZONES);
}

static bool rectangle(text_file *text, const char *key, void *value) {
    static const char *const names[2][2] = {{"subregion: x0", "subregion: x1"},
                                            {"subregion: y0", "subregion: y1"}};
    (void)key;
    vec2 *corners = value;
    for (int axis = X; axis <= Y; axis++) {
        double lo, hi;
        if (!text_real(text, names[axis][0], &lo) || !at_least(text, names[axis][1], lo, &hi))
            return false;
        corners[0][axis] = lo;
        corners[1][axis] = hi;
    }
    return true;
}

static bool walls(text_file *text, const char *key, void *value) {
    wall_list *list = value;
    do {
        if (list->count == DECK_MAX_WALLS)
            return text_fail(text, "%s has more than the limit of %d values", key, DECK_MAX_WALLS);
        text_real(text, key, &list->at[list->count++]);
    } while (text_has_word(text));
    return text_ok(text);
}

/* ---- Keys ---- */

typedef struct key {
    const char *name;
    value_reader read;
    size_t offset, size; /* in a deck; the size is 0 if the key does not shape the problem */
} key;

#define SHAPES(member) offsetof(deck, member), sizeof DECK_DEFAULTS.member
#define STOPS(member) offsetof(deck, member), 0

enum { TYPE_KEY, SIZE_KEY, REQUIRED_KEYS };

static const key KEYS[] = {
    [TYPE_KEY] = {"meshtype", mesh_type, SHAPES(mesh.kind)},
    [SIZE_KEY] = {"meshparams", mesh_size, SHAPES(mesh.zones) + sizeof DECK_DEFAULTS.mesh.extent},
    {"gamma", from_one, SHAPES(gas.gamma)},
    {"ssmin", from_zero, SHAPES(gas.least_sound_speed)},
    {"alfa", from_zero, SHAPES(gas.hourglass)},
    {"qgamma", from_one, SHAPES(gas.viscous_gamma)},
    {"q1", from_zero, SHAPES(gas.linear_viscosity)},
    {"q2", from_zero, SHAPES(gas.square_viscosity)},
    {"bcx", walls, SHAPES(walls[X])},
    {"bcy", walls, SHAPES(walls[Y])},
    {"rinit", positive, SHAPES(outside.density)},
    {"einit", from_zero, SHAPES(outside.specific_energy)},
    {"rinitsub", positive, SHAPES(inside.density)},
    {"einitsub", from_zero, SHAPES(inside.specific_energy)},
    {"subregion", rectangle, SHAPES(subregion)},
    {"uinitradial", any_real, SHAPES(radial_speed)},
    {"dtinit", positive, SHAPES(first_step)},
    {"dtmax", positive, SHAPES(longest_step)},
    {"dtfac", positive, SHAPES(step_growth)},
    {"cfl", positive, SHAPES(courant)},
    {"cflv", positive, SHAPES(volume_courant)},
    {"tstop", from_zero, STOPS(stop_time)},
    {"cstop", cycle_count, STOPS(stop_cycle)},
    {"writexy", ignored, 0, 0},
    {"writegold", ignored, 0, 0},
    {"chunksize", ignored, 0, 0},
    {"dtreport", ignored, 0, 0},
};
enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };

/* `lines` says where each key was given, or holds 0. */
static bool read_key(text_file *text, deck *out, int64_t lines[KEY_COUNT]) {
    const char *word = text_word(text);
    int k = 0;
    while (k < KEY_COUNT && strcasecmp(word, KEYS[k].name) != 0) k++;
    if (k == KEY_COUNT) return text_fail(text, "unknown key '%.40s'", word);
    if (lines[k] > 0)
        return text_fail(text, "%s was already given on line %" PRId64, KEYS[k].name, lines[k]);
    lines[k] = text->line;
    return KEYS[k].read(text, KEYS[k].name, (char *)out + KEYS[k].offset) && text_end_line(text);
}

static bool complete_mesh(text_file *text, mesh *m, const int64_t lines[KEY_COUNT]) {
    text->line = 0;
    for (int k = 0; k < REQUIRED_KEYS; k++)
        if (lines[k] == 0) return text_fail(text, "the deck has no %s line", KEYS[k].name);
    if (m->extent[X] == 0) m->extent[X] = m->kind == MESH_PIE ? 90 : 1;
    if (m->extent[Y] == 0) m->extent[Y] = 1;

    text->line = lines[SIZE_KEY];
    if (m->kind == MESH_HEX && (m->zones[X] < 2 || m->zones[Y] < 2))
        return text_fail(text, "a hex mesh needs 2 or more zones each way");
    if (m->kind == MESH_PIE && m->extent[X] > 90)
        return text_fail(text, "a pie of %g degrees crosses the axis: 90 is the most",
                         m->extent[X]);
    return true;
}

bool deck_read(const char *path, deck *out, char error[TEXT_ERROR_SIZE]) {
    int64_t lines[KEY_COUNT] = {0};
    text_file text;
    *out = DECK_DEFAULTS;
    text_open(&text, path, '#');
    while (text_next_line(&text)) read_key(&text, out, lines);
    complete_mesh(&text, &out->mesh, lines);
    text_close(&text);
    memcpy(error, text.error, TEXT_ERROR_SIZE);
    return text_ok(&text);
}

const char *deck_difference(const deck *a, const deck *b) {
    for (const key *k = KEYS; k < KEYS + KEY_COUNT; k++)
        if (memcmp((const char *)a + k->offset, (const char *)b + k->offset, k->size) != 0)
            return k->name;
    return NULL;
}
