#include "hydro/physics.h"

#define TINY 1e-99

/* What the parts of predict_zone have in common. */
typedef struct zone_frame {
    int corners;
    const vec2 *at, *velocity;
    vec2 mean_velocity;
    geometry geometry;
    double density, sound_speed;
    double edge[MAX_CORNERS], per_edge[MAX_CORNERS]; /* the sides' lengths, and one over them */
} zone_frame;

/* The viscous forces at a corner, along the side that arrives and the side that leaves. */
typedef struct corner_stress {
    vec2 arriving, leaving;
} corner_stress;

static vec2 mean(const vec2 *values, int count) {
    vec2 sum = {0, 0};
    for (int k = 0; k < count; k++) sum += values[k];
    return sum * (1.0 / count);
}

static bool measure(const vec2 *at, int corners, geometry *out) {
    vec2 centre = mean(at, corners);
    double area = 0, volume = 0;
    bool untangled = true;
    for (int k = 0; k < corners; k++) {
        vec2 from = at[k], to = at[next_corner(k, corners)];
        double side_area = cross(to - from, centre - from) / 2;
        double side_volume = side_area * (from[X] + to[X] + centre[X]) * (1.0 / 3);
        untangled &= side_volume > 0;
        out->side_area[k] = side_area;
        area += side_area;
        volume += side_volume;
    }
    out->centre = centre;
    out->area = area;
    out->volume = volume;
    return untangled;
}

/* This and predict_zone get a copy of their loops for each usual number of corners. */
__attribute__((flatten)) bool measure_polygon(const polygon *shape, geometry *out) {
    return shape->corners == 4   ? measure(shape->at, 4, out)
           : shape->corners == 6 ? measure(shape->at, 6, out)
                                 : measure(shape->at, shape->corners, out);
}

/* Advances the pressure by half a cycle, and finds the sound speed on the way. */
static double predict_pressure(const gas_model *gas, zone_state zone, zone_frame *frame,
                               double dt) {
    double g = gas->gamma - 1, density = density_of(zone.mass, zone.volume);
    double energy = larger(specific_energy(zone.energy, zone.mass), 0);
    double least = larger(gas->least_sound_speed * gas->least_sound_speed, TINY);
    double speed_squared = larger(least, g * energy + g * g * energy);
    frame->sound_speed = sqrt(speed_squared);

    double expansion = (frame->geometry.volume - zone.volume) / zone.mass;
    double heating = g * density * zone.work_rate * dt / (2 * zone.mass);
    double change = heating - density * density * speed_squared * expansion;
    return g * density * energy + change / (1 + g * density * expansion / 2);
}

/* The artificial viscosity's coefficient in a corner that is being squeezed. The corner is the
 * quadrilateral `x`, whose vertices move at `u`. */
static double viscosity(const gas_model *gas, const zone_frame *frame, const vec2 x[4],
                        const vec2 u[4], double area, double shorter_edge) {
    vec2 a = x[1] + x[2] - x[0] - x[3], b = x[2] + x[3] - x[0] - x[1];
    vec2 flow = u[0] + u[1] + u[2] + u[3];
    double a_flow = dot(a, flow), b_flow = dot(b, flow), aa = dot(a, a), bb = dot(b, b);
    double aspect = sqrt(a_flow * a_flow * bb > b_flow * b_flow * aa ? aa / bb : bb / aa);
    double width = smaller(sqrt(4 * area * aspect), 2 * shorter_edge);

    vec2 jump_a = u[1] + u[2] - u[0] - u[3], jump_b = u[2] + u[3] - u[0] - u[1];
    double jump = sqrt(larger(dot(jump_a, jump_a), dot(jump_b, jump_b)));
    double square = gas->square_viscosity * (gas->viscous_gamma + 1) * jump / 4;
    double linear = gas->linear_viscosity * frame->sound_speed;
    return (square + sqrt(square * square + linear * linear)) * frame->density * width;
}

/* Campbell and Shashkov's tensor viscosity, which acts only where the gas is being squeezed. */
static corner_stress viscous_stress(const gas_model *gas, const zone_frame *frame, int k) {
    const corner_stress none = {{0, 0}, {0, 0}};
    const vec2 *at = frame->at, *v = frame->velocity;
    int last = last_corner(k, frame->corners), next = next_corner(k, frame->corners);
    vec2 x[4] = {at[k], midpoint(at[k], at[next]), frame->geometry.centre,
                 midpoint(at[k], at[last])};
    vec2 u[4] = {v[k], midpoint(v[k], v[next]), frame->mean_velocity, midpoint(v[k], v[last])};

    double area = cross(x[2] - x[0], x[3] - x[1]) / 2;
    double growth = cross(u[2] - u[0], x[3] - x[1]) - cross(u[3] - u[1], x[2] - x[0]);
    if (growth >= 0) return none;

    double shorter = smaller(frame->edge[last], frame->edge[k]);
    double per_in = frame->per_edge[last], per_out = frame->per_edge[k];
    double cosine = shorter < 1e-12 ? 0 : 4 * dot(x[3] - x[0], x[1] - x[0]) * per_in * per_out;
    double sine_squared = 1 - cosine * cosine;
    if (sine_squared < 1e-4) return none;

    vec2 in = (v[k] - v[last]) * per_in, out = (v[next] - v[k]) * per_out;
    double weight = area / sine_squared * viscosity(gas, frame, x, u, area, shorter);
    return (corner_stress){weight * (in + cosine * out), weight * (out + cosine * in)};
}

static double crossing_time(const gas_model *gas, const zone_frame *frame) {
    double thinnest = INFINITY, stretch = 0;
    for (int k = 0; k < frame->corners; k++) {
        int next = next_corner(k, frame->corners);
        vec2 side = frame->at[next] - frame->at[k];
        vec2 relative = frame->velocity[next] - frame->velocity[k];
        thinnest = smaller(thinnest, frame->geometry.side_area[k] * frame->per_edge[k]);
        stretch = larger(stretch, fabs(dot(relative, side)) * frame->per_edge[k]);
    }
    double viscous_speed =
        gas->linear_viscosity * frame->sound_speed + 2 * gas->square_viscosity * stretch;
    return (frame->corners == 3 ? 3 : 4) * thinnest / larger(viscous_speed, frame->sound_speed);
}

static void find_forces(const gas_model *gas, const zone_frame *frame, const double *mass_share,
                        half_step *out) {
    const int corners = frame->corners;
    corner_stress stress[MAX_CORNERS];
    for (int k = 0; k < corners; k++) stress[k] = viscous_stress(gas, frame, k);

    const double area_mass = frame->density * frame->geometry.area;
    const double stiffness = gas->hourglass * frame->sound_speed * frame->sound_speed;
    vec2 hourglass[MAX_CORNERS];
    for (int k = 0; k < corners; k++) {
        int next = next_corner(k, corners);
        vec2 normal = turn_left(midpoint(frame->at[k], frame->at[next]) - frame->geometry.centre);
        vec2 viscous = (stress[k].leaving + stress[next].arriving) * frame->per_edge[k];
        double side_density = area_mass * mass_share[k] / frame->geometry.side_area[k];
        out->side_force[k] = viscous - out->pressure * normal;
        hourglass[k] = -stiffness * (side_density - frame->density) * normal;
    }

    for (int k = 0; k < corners; k++) {
        int last = last_corner(k, corners);
        out->corner_load[k].force = out->side_force[k] - out->side_force[last];
        out->corner_load[k].hourglass = hourglass[k] - hourglass[last];
        out->corner_load[k].mass = area_mass * corner_share(mass_share, k, corners);
    }
}

static bool predict(const gas_model *gas, zone_state zone, int corners, const vec2 *at,
                    const vec2 *velocity, const double *mass_share, double dt, half_step *out) {
    zone_frame frame;
    if (!measure(at, corners, &frame.geometry)) return false;
    frame.corners = corners;
    frame.at = at;
    frame.velocity = velocity;
    frame.mean_velocity = mean(velocity, corners);
    frame.density = density_of(zone.mass, frame.geometry.volume);
    for (int k = 0; k < corners; k++) {
        frame.edge[k] = length(at[next_corner(k, corners)] - at[k]);
        frame.per_edge[k] = 1 / frame.edge[k];
    }
    out->pressure = predict_pressure(gas, zone, &frame, dt);
    out->crossing_time = crossing_time(gas, &frame);
    find_forces(gas, &frame, mass_share, out);
    return true;
}

__attribute__((flatten)) bool predict_zone(const gas_model *gas, zone_state zone,
                                           const polygon *shape, const vec2 *velocity,
                                           const double *mass_share, double dt, half_step *out) {
    const int corners = shape->corners;
    if (corners == 4) return predict(gas, zone, 4, shape->at, velocity, mass_share, dt, out);
    if (corners == 6) return predict(gas, zone, 6, shape->at, velocity, mass_share, dt, out);
    return predict(gas, zone, corners, shape->at, velocity, mass_share, dt, out);
}

void move_point(point_state *point, point_load load, double dt) {
    vec2 before = point->velocity, force = load.force + load.hourglass;
    double radius = point->position[X] + before[X] * (dt / 2);
    if (point->walls & 1 << X) before[X] = force[X] = 0;
    if (point->walls & 1 << Y) before[Y] = force[Y] = 0;

    point->velocity = before + force * (dt / larger(load.mass, TINY));
    vec2 displacement = midpoint(before, point->velocity) * dt;
    point->position += displacement;
    point->sweep = displacement * radius;

    double kinetic = load.mass * radius * dot(point->velocity + before, point->velocity - before);
    point->drawn += kinetic / 2 - dot(load.hourglass, point->sweep);
}
