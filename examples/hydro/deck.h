/* A problem, as a PENNANT input deck gives it: lines of `key value...`. */
#ifndef HYDRO_DECK_H
#define HYDRO_DECK_H

#include "common/text.h"
#include "hydro/physics.h"

#define DECK_MAX_ZONES (INT64_C(1) << 36)
enum { DECK_MAX_ZONES_ACROSS = 1 << 22, DECK_MAX_WALLS = 16 };

/* Points at one of these coordinates do not move along that axis. */
typedef struct wall_list {
    int64_t count;
    double at[DECK_MAX_WALLS];
} wall_list;

typedef struct gas_state {
    double density, specific_energy;
} gas_state;

typedef struct deck {
    mesh mesh; /* in one piece, until it is cut */
    gas_model gas;
    wall_list walls[2];

    gas_state outside, inside;
    vec2 subregion[2]; /* the least and the greatest corner of the inside */
    double radial_speed;

    double first_step, longest_step, step_growth;
    double courant, volume_courant; /* bound a step's signal travel and change of volume */
    double stop_time;
    int64_t stop_cycle;
} deck;

/* What a deck gets for each key that it leaves out. It has no zones. */
extern const deck DECK_DEFAULTS;

/* On failure `error` names the file, the line and the cause. */
bool deck_read(const char *path, deck *out, char error[TEXT_ERROR_SIZE]);

/* A key on which two decks differ, other than when they stop, or NULL. */
const char *deck_difference(const deck *a, const deck *b);

#endif
