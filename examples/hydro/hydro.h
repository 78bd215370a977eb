/* A hydrodynamics problem laid out in regions, and what can be done with it. */
#ifndef HYDRO_HYDRO_H
#define HYDRO_HYDRO_H

#include "common/meter.h"
#include "hydro/deck.h"

/* Where a run stands between two cycles. */
typedef struct hydro_clock {
    int64_t cycle; /* how many are done */
    double time;
    double step; /* the longest that the next may be */
} hydro_clock;

/* What every task is given. */
typedef struct problem {
    deck deck;
    int64_t first_private; /* points before it are shared */
} problem;

typedef struct hydro {
    vs_runtime *runtime;
    problem problem;
    hydro_clock clock;

    vs_region *all_points;
    vs_partition *zones, *sides;
    vs_partition *private_points; /* touched by one piece alone */
    vs_partition *shared_points;  /* touched by several, and moved by this one */
    vs_partition *ghost_points;   /* touched by several, this one among them */

    /* Of zones. The pressure and the crossing time are those in the middle of the last cycle. */
    vs_field *corners, *mass, *volume, *energy, *work_rate, *pressure, *crossing_time;
    /* Of sides. `start` is the point that a side leaves. */
    vs_field *start, *mass_share, *force;
    /* Of points. Loads are zero between cycles. */
    vs_field *points, *loads;

    vs_operator add_loads, shortest_step, add_energies;
} hydro;

/* Energies, all the way round the axis. */
typedef struct energies {
    double internal, kinetic;
    double drawn; /* by the points from the zones: with `internal`, constant but for rounding */
} energies;

/* Roughly the memory that a mesh takes, over all ranks. */
double hydro_bytes(const mesh *m);

/* A piece count that depends on the mesh alone. */
int64_t hydro_default_pieces(const mesh *m);

/* Generates the problem at cycle 0, in about this many pieces. */
hydro hydro_create(vs_runtime *runtime, const deck *deck, int64_t pieces);

bool hydro_finished(const deck *deck, hydro_clock clock);

/* Runs up to `cycles` more cycles, unless the deck stops first. `progress` may be NULL. */
vs_status hydro_advance(hydro *h, int64_t cycles, meter *progress);

vs_status hydro_energies(hydro *h, energies *out);

#endif
