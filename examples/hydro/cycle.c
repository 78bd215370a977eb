/* The time loop. A cycle is three launches, and the clock is a future that each cycle hands to the
 * next, so the program never waits for a time step. It learns that the run is over some cycles
 * late, and the tasks that it has launched by then do nothing. */
#include "hydro/piece.h"

#include <inttypes.h>

/* The program looks at the clock this often, in cycles, and sees it as it was this long ago. */
enum { LOOKAHEAD = 16 };

bool hydro_finished(const deck *deck, hydro_clock clock) {
    return clock.cycle >= deck->stop_cycle || clock.time >= deck->stop_time;
}

/* The length of the task's cycle. False if the run is over. */
static bool find_step(vs_task *task, double *dt) {
    const deck *deck = &VS_ARGS_OF(problem, task)->deck;
    hydro_clock clock = VS_INPUT(hydro_clock, task, 0);
    *dt = smaller(clock.step, deck->stop_time - clock.time);
    return !hydro_finished(deck, clock);
}

static int fail_tangled(vs_task *task, int64_t zone) {
    const mesh *m = &VS_ARGS_OF(problem, task)->deck.mesh;
    const mesh_piece piece = mesh_piece_at(m, vs_task_piece(task));
    return vs_task_fail(task,
                        "zone %" PRId64 " turned inside out in cycle %" PRId64
                        "; a smaller dtinit or cfl may help",
                        mesh_deck_number(m, mesh_zone_place(&piece, zone)),
                        VS_INPUT(hydro_clock, task, 0).cycle + 1);
}

static void move_points(vs_task *task, int points_use, int loads_use, double dt) {
    point_state *points = VS_DATA(point_state, task, points_use);
    point_load *loads = VS_DATA(point_load, task, loads_use);
    VS_FOR_POINTS (p, task, points_use) {
        move_point(&points[p], loads[p], dt);
        loads[p] = (point_load){.mass = 0};
    }
}

/* ---- The three tasks ---- */

enum {
    USE_VOLUME = MESH_USE_COUNT,
    USE_ENERGY,
    USE_WORK_RATE,
    USE_PRESSURE,
    USE_CROSSING_TIME,
    USE_FORCE,
    USE_MASS,
    USE_MASS_SHARE,
    USE_PRIVATE_LOADS,
    USE_GHOST_LOADS,
};

/* Finds the forces in the middle of the cycle. Those on private points are then complete, so these
 * move at once, while they are in cache. */
static int push_points(vs_task *task) {
    double dt;
    if (!find_step(task, &dt)) return 0;
    const piece_view piece = view_piece(task);
    const double *mass = VS_DATA(const double, task, USE_MASS);
    const double *volume = VS_DATA(const double, task, USE_VOLUME);
    const double *energy = VS_DATA(const double, task, USE_ENERGY);
    const double *work_rate = VS_DATA(const double, task, USE_WORK_RATE);
    const double *mass_share = VS_DATA(const double, task, USE_MASS_SHARE);
    double *pressure = VS_DATA(double, task, USE_PRESSURE);
    double *crossing_time = VS_DATA(double, task, USE_CROSSING_TIME);
    vec2 *force = VS_DATA(vec2, task, USE_FORCE);
    point_load *private_loads = VS_DATA(point_load, task, USE_PRIVATE_LOADS);
    point_load *ghost_loads = VS_DATA(point_load, task, USE_GHOST_LOADS);

    int64_t side = piece.first_side;
    VS_FOR_POINTS (z, task, USE_CORNERS) {
        polygon shape;
        vec2 velocity[MAX_CORNERS];
        shape.corners = piece.corners[z];
        for (int k = 0; k < shape.corners; k++) {
            const point_state *point = start_of(&piece, side + k);
            velocity[k] = point->velocity;
            shape.at[k] = point->position + point->velocity * (dt / 2);
        }

        half_step half;
        zone_state zone = {mass[z], volume[z], energy[z], work_rate[z]};
        if (!predict_zone(&piece.problem->deck.gas, zone, &shape, velocity, &mass_share[side], dt,
                          &half))
            return fail_tangled(task, z);
        pressure[z] = half.pressure;
        crossing_time[z] = half.crossing_time;
        for (int k = 0; k < shape.corners; k++, side++) {
            int64_t p = piece.start[side];
            point_load *loads = is_private(piece.problem, p) ? private_loads : ghost_loads;
            add_load(&loads[p], half.corner_load[k]);
            force[side] = half.side_force[k];
        }
    }
    move_points(task, USE_PRIVATE, USE_PRIVATE_LOADS, dt);
    return 0;
}

static int move_shared_points(vs_task *task) {
    double dt;
    if (find_step(task, &dt)) move_points(task, 0, 1, dt);
    return 0;
}

/* Charges zones for their work, and returns the next clock as this piece would have it. */
static int update_zones(vs_task *task) {
    const hydro_clock clock = VS_RESULT(hydro_clock, task) = VS_INPUT(hydro_clock, task, 0);
    double dt;
    if (!find_step(task, &dt)) return 0;
    const piece_view piece = view_piece(task);
    const double *pressure = VS_DATA(const double, task, USE_PRESSURE);
    const double *crossing_time = VS_DATA(const double, task, USE_CROSSING_TIME);
    const vec2 *force = VS_DATA(const vec2, task, USE_FORCE);
    double *volume = VS_DATA(double, task, USE_VOLUME), *energy = VS_DATA(double, task, USE_ENERGY);
    double *work_rate = VS_DATA(double, task, USE_WORK_RATE);

    double shortest_crossing = INFINITY, largest_change = 1e-99;
    int64_t side = piece.first_side;
    VS_FOR_POINTS (z, task, USE_CORNERS) {
        polygon shape;
        shape.corners = piece.corners[z];
        double work = 0;
        for (int k = 0; k < shape.corners; k++) {
            const point_state *point = start_of(&piece, side + k);
            shape.at[k] = point->position;
            work -=
                dot(force[side + k] - force[side + last_corner(k, shape.corners)], point->sweep);
        }
        side += shape.corners;

        geometry size;
        if (!measure_polygon(&shape, &size)) return fail_tangled(task, z);
        double growth = size.volume - volume[z];
        shortest_crossing = smaller(shortest_crossing, crossing_time[z]);
        largest_change = larger(largest_change, fabs(growth) / volume[z]);
        volume[z] = size.volume;
        energy[z] += work;
        work_rate[z] = (work + pressure[z] * growth) / dt;
    }

    const deck *deck = &piece.problem->deck;
    double stable =
        smaller(deck->courant * shortest_crossing, deck->volume_courant * dt / largest_change);
    double step = smaller(stable, smaller(deck->step_growth * dt, deck->longest_step));
    VS_RESULT(hydro_clock, task) = (hydro_clock){clock.cycle + 1, clock.time + dt, step};
    return 0;
}

/* ---- The loop ---- */

static vs_future *launch_cycle(hydro *h, vs_future *clock) {
    vs_partition *zones = h->zones, *sides = h->sides;
    VS_LAUNCH(h->runtime, push_points, MESH_USES(h, vs_read_write), vs_read(h->volume, zones),
              vs_read(h->energy, zones), vs_read(h->work_rate, zones),
              vs_read_write(h->pressure, zones), vs_read_write(h->crossing_time, zones),
              vs_read_write(h->force, sides), vs_read(h->mass, zones),
              vs_read(h->mass_share, sides), vs_read_write(h->loads, h->private_points),
              vs_reduce(h->loads, h->ghost_points, h->add_loads), vs_input(clock));
    VS_LAUNCH(h->runtime, move_shared_points, vs_read_write(h->points, h->shared_points),
              vs_read_write(h->loads, h->shared_points), VS_ARGS(h->problem), vs_input(clock));
    return VS_LAUNCH(h->runtime, update_zones, MESH_USES(h, vs_read),
                     vs_read_write(h->volume, zones), vs_read_write(h->energy, zones),
                     vs_read_write(h->work_rate, zones), vs_read(h->pressure, zones),
                     vs_read(h->crossing_time, zones), vs_read(h->force, sides), vs_input(clock),
                     vs_returns_sized(sizeof(hydro_clock), h->shortest_step));
}

static int set_clock(vs_task *task) {
    VS_RESULT(hydro_clock, task) = *VS_ARGS_OF(hydro_clock, task);
    return 0;
}

static double share_done(const deck *deck, int64_t launched, hydro_clock seen) {
    return larger((double)launched / (double)deck->stop_cycle, seen.time / deck->stop_time);
}

vs_status hydro_advance(hydro *h, int64_t cycles, meter *progress) {
    const deck *deck = &h->problem.deck;
    const int64_t first = h->clock.cycle, counted = progress ? progress->steps : 0;
    if (cycles > deck->stop_cycle - first) cycles = deck->stop_cycle - first;

    vs_future *watched = NULL;
    vs_future *now = VS_LAUNCH(h->runtime, set_clock, VS_ARGS(h->clock),
                               vs_returns_sized(sizeof(hydro_clock), VS_NO_OPERATOR));
    for (int64_t c = 1; c <= cycles && !hydro_finished(deck, h->clock); c++) {
        vs_future *before = now;
        now = launch_cycle(h, before);
        if (progress) meter_step(progress, share_done(deck, first + c, h->clock));
        if (c % LOOKAHEAD == 0) {
            if (watched) vs_future_wait(watched, &h->clock, sizeof h->clock);
            vs_future_destroy(watched);
            watched = before;
        } else {
            vs_future_destroy(before);
        }
        if (vs_error(h->runtime) != VS_OK) break;
    }
    vs_future_wait(now, &h->clock, sizeof h->clock);
    vs_future_destroy(now);
    vs_future_destroy(watched);
    if (progress) progress->steps = counted + h->clock.cycle - first; /* without the idle ones */
    return vs_error(h->runtime);
}
