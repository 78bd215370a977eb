/* How a task gets from its zones to their points. */
#ifndef HYDRO_PIECE_H
#define HYDRO_PIECE_H

#include "hydro/hydro.h"

/* Such a task's first uses. It has `privilege` on its private points, and reads the others. */
enum { USE_CORNERS, USE_START, USE_PRIVATE, USE_GHOST, MESH_USE_COUNT };
#define MESH_USES(h, privilege)                                                                    \
    vs_read((h)->corners, (h)->zones), vs_read((h)->start, (h)->sides),                            \
        privilege((h)->points, (h)->private_points), vs_read((h)->points, (h)->ghost_points),      \
        VS_ARGS((h)->problem)

typedef struct piece_view {
    const problem *problem;
    const uint8_t *corners;
    const int64_t *start;
    const point_state *private_points, *ghost_points;
    int64_t first_side; /* each zone's sides follow those of the zone before */
} piece_view;

static inline piece_view view_piece(vs_task *task) {
    return (piece_view){VS_ARGS_OF(problem, task),
                        VS_DATA(const uint8_t, task, USE_CORNERS),
                        VS_DATA(const int64_t, task, USE_START),
                        VS_DATA(const point_state, task, USE_PRIVATE),
                        VS_DATA(const point_state, task, USE_GHOST),
                        vs_task_bounds(task, USE_START).lo[0]};
}

static inline bool is_private(const problem *p, int64_t point) { return point >= p->first_private; }

static inline const point_state *start_of(const piece_view *piece, int64_t side) {
    int64_t point = piece->start[side];
    return (is_private(piece->problem, point) ? piece->private_points : piece->ghost_points) +
           point;
}

#endif
