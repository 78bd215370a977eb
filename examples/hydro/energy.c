/* Adds up the energy of the gas. */
#include "hydro/piece.h"

enum { USE_MASS = MESH_USE_COUNT, USE_ENERGY, USE_MASS_SHARE, USE_SHARED };

/* A corner weighs what its part of the zone's area weighs when swept round at its own radius. */
static double kinetic_energy(const piece_view *piece, int64_t first_side, int corners, double mass,
                             const double *mass_share) {
    polygon shape = {.corners = corners};
    double sum = 0;
    for (int k = 0; k < corners; k++) {
        const point_state *point = start_of(piece, first_side + k);
        shape.at[k] = point->position;
        sum += corner_share(mass_share + first_side, k, corners) * point->position[X] *
               dot(point->velocity, point->velocity);
    }
    geometry size;
    measure_polygon(&shape, &size);
    return density_of(mass, size.volume) * size.area * sum / 2;
}

static int sum_energies(vs_task *task) {
    const piece_view piece = view_piece(task);
    const double *mass = VS_DATA(const double, task, USE_MASS);
    const double *energy = VS_DATA(const double, task, USE_ENERGY);
    const double *mass_share = VS_DATA(const double, task, USE_MASS_SHARE);
    const point_state *shared_points = VS_DATA(const point_state, task, USE_SHARED);

    double internal = 0, kinetic = 0, drawn = 0;
    int64_t side = piece.first_side;
    VS_FOR_POINTS (z, task, USE_CORNERS) {
        internal += energy[z];
        kinetic += kinetic_energy(&piece, side, piece.corners[z], mass[z], mass_share);
        side += piece.corners[z];
    }
    VS_FOR_POINTS (p, task, USE_PRIVATE) drawn += piece.private_points[p].drawn;
    VS_FOR_POINTS (p, task, USE_SHARED) drawn += shared_points[p].drawn;
    const double turn = 2 * M_PI;
    VS_RESULT(energies, task) = (energies){turn * internal, turn * kinetic, turn * drawn};
    return 0;
}

vs_status hydro_energies(hydro *h, energies *out) {
    vs_future *sum = VS_LAUNCH(
        h->runtime, sum_energies, MESH_USES(h, vs_read), vs_read(h->mass, h->zones),
        vs_read(h->energy, h->zones), vs_read(h->mass_share, h->sides),
        vs_read(h->points, h->shared_points), vs_returns_sized(sizeof *out, h->add_energies));
    vs_status status = vs_future_wait(sum, out, sizeof *out);
    vs_future_destroy(sum);
    return status;
}
