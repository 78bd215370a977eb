/* Staggered-grid Lagrangian hydrodynamics of an ideal gas, one zone or one point at a time, after
 * Los Alamos's PENNANT. Masses, volumes and energies are per radian about the axis.
 *
 * Side k of a zone runs from corner k to the next one counter-clockwise. Its area and volume are
 * those of the triangle that it makes with the zone's centre. */
#ifndef HYDRO_PHYSICS_H
#define HYDRO_PHYSICS_H

#include "hydro/mesh.h"

typedef struct gas_model {
    double gamma, least_sound_speed;
    double hourglass;                                         /* strength of sub-zone pressures */
    double viscous_gamma, linear_viscosity, square_viscosity; /* artificial viscosity */
} gas_model;

typedef struct polygon {
    int corners;
    vec2 at[MAX_CORNERS];
} polygon;

typedef struct geometry {
    vec2 centre;
    double area, volume, side_area[MAX_CORNERS];
} geometry;

typedef struct zone_state {
    double mass, volume;
    double energy;    /* internal, of the whole zone */
    double work_rate; /* of the last cycle's heating, without that of compression */
} zone_state;

typedef struct point_state {
    vec2 position, velocity;
    vec2 sweep;     /* the last cycle's displacement, times the radius at which it happened */
    double drawn;   /* the energy that it has taken from the zones around it, since the start */
    uint64_t walls; /* bit X or Y is set if a wall stops it moving along that axis */
} point_state;

/* What zones put on a point during a cycle. Loads add up member by member. */
typedef struct point_load {
    vec2 force;     /* of pressure and viscosity, which zones pay for with their energy */
    vec2 hourglass; /* the force of sub-zone pressures, which they do not */
    double mass;
} point_load;

/* A zone in the middle of a cycle. */
typedef struct half_step {
    double pressure;
    double crossing_time; /* of the fastest signal */
    vec2 side_force[MAX_CORNERS];
    point_load corner_load[MAX_CORNERS];
} half_step;

/* These two return false if the polygon is tangled: if a side's volume is not positive. */
bool measure_polygon(const polygon *shape, geometry *out);

/* `shape` is as of the middle of the cycle and the rest as of its start. A side's `mass_share` is
 * its part of the zone's first area. */
bool predict_zone(const gas_model *gas, zone_state zone, const polygon *shape, const vec2 *velocity,
                  const double *mass_share, double dt, half_step *out);

/* Takes a point through a cycle. */
void move_point(point_state *point, point_load load, double dt);

static inline void add_load(point_load *sum, point_load load) {
    sum->force += load.force;
    sum->hourglass += load.hourglass;
    sum->mass += load.mass;
}

static inline double density_of(double mass, double volume) { return mass / volume; }
static inline double specific_energy(double energy, double mass) { return energy / (mass + 1e-99); }

static inline int next_corner(int k, int corners) { return k + 1 < corners ? k + 1 : 0; }
static inline int last_corner(int k, int corners) { return k > 0 ? k - 1 : corners - 1; }

/* A corner's part of its zone: half of each of the two sides that meet there. */
static inline double corner_share(const double *mass_share, int k, int corners) {
    return (mass_share[k] + mass_share[last_corner(k, corners)]) / 2;
}

#endif
