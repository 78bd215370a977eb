/* A schedule: an agenda, and the regions and partitions that its launches use. */
#ifndef VS_WAVEFRONT_SCHEDULE_H
#define VS_WAVEFRONT_SCHEDULE_H

#include "launch/call.h"
#include "wavefront/agenda.h"

#include <viewshed.h>

/* Where one launch uses the fields of one root that have one reach. */
typedef struct vs_reached {
    struct vs_reached *next;
    vs_loop_reach reach;
    vs_region *root;
    vs_where where;
} vs_reached;

/* Invariant: the agenda does not change once it is made, so tasks read it freely. */
struct vs_schedule {
    vs_forest *forest;
    size_t references; /* the handle, and launches that have not finished */
    vs_region *root;
    vs_region *entries_root; /* of VS_SHAPE_ROWS, or NULL */
    vs_shape_kind kind;
    bool reversed;
    vs_integers numbers; /* divisors, or offsets with a stencil's mirror images */
    vs_agenda agenda;
    vs_sets sources, entries;        /* of each chunk, if the shape was inspected */
    VS_VECTOR(vs_reached *) reached; /* a list for each launch, made as sweeps ask */
    size_t reached_count;
};

/* Refuses a range or shape that is malformed or can have no levels. */
void vs__shape_check(vs_call *call, const vs_region *root, vs_box range,
                     const vs_loop_shape *shape);

static inline bool vs__has_offsets(vs_shape_kind kind) {
    return kind == VS_SHAPE_OFFSETS || kind == VS_SHAPE_STENCIL;
}

static inline bool vs__is_inspected(vs_shape_kind kind) { return kind >= VS_SHAPE_POINTS; }

/* -1 if the offset leads to an earlier point, 1 if to a later one, and 0 if it is zero. */
static inline int vs__offset_direction(const int64_t *offset, int dims) {
    for (int axis = 0; axis < dims; axis++)
        if (offset[axis] != 0) return VS_ORDER(offset[axis], 0);
    return 0;
}

/* The divisors or offsets, one after another. */
static inline const int64_t *vs__shape_numbers(const vs_loop_shape *shape) {
    return shape->kind <= VS_SHAPE_HEAP ? &shape->divisor : shape->numbers;
}

/* Both take a checked shape, and return one reference. The second may find a recent schedule. */
vs_schedule *vs__schedule_create(vs_call *call, vs_region *root, vs_box range,
                                 const vs_loop_shape *shape);
vs_schedule *vs__schedule_recall(vs_call *call, vs_region *root, vs_box range,
                                 const vs_loop_shape *shape);

static inline vs_schedule *vs__schedule_retain(vs_schedule *schedule) {
    schedule->references++;
    return schedule;
}
void vs__schedule_release(vs_schedule *schedule);

/* Both forget the regions and partitions; the second, only if sweeps with ever new roots have piled
 * them up. */
void vs__schedule_forget(vs_schedule *schedule);
void vs__schedule_tidy(vs_schedule *schedule);

/* Borrowed, until the schedule is next tidied. */
vs_where vs__schedule_where(vs_schedule *schedule, int64_t launch, vs_loop_reach reach,
                            vs_region *root);

/* ---- Shapes in closed form. Each feeds the agenda, and finds what some indices read. ---- */

void vs__tree_levels(vs_schedule *schedule, int64_t grain);
vs_set *vs__tree_sources(vs_schedule *schedule, const vs_set *indices);

void vs__offsets_levels(vs_schedule *schedule, int64_t grain);
vs_set *vs__offsets_sources(vs_schedule *schedule, vs_set *indices);

#endif
