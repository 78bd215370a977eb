/* A loop cut into launches, chunks and runs. A shape feeds it the levels in order; it merges the
 * thin ones and cuts the wide ones.
 *
 * The levels and launches depend on the shape, range and grain alone, so a failure is the same on
 * every machine. Only the number of chunks in a wide level follows the number of workers. */
#ifndef VS_WAVEFRONT_AGENDA_H
#define VS_WAVEFRONT_AGENDA_H

#include "geometry/set.h"

#include <math.h>

typedef struct vs_agenda {
    vs_geometry *geometry;
    int dims;
    vs_range range[VS_MAX_DIMS];
    int64_t size;    /* of the range */
    int64_t grain;   /* a level of fewer than two grains is thin */
    bool all_thin;   /* the loop is too small to gain */
    int64_t workers; /* the same on every rank */

    int64_t levels;
    vs_ranges runs;            /* boxes of `dims` ranges each, in the order that they run */
    vs_integers chunk_starts;  /* into the runs, and after vs__agenda_end one past the last */
    vs_integers launch_starts; /* into the chunks, likewise */

    struct {
        bool thin;
        int64_t size, placed; /* indices */
        int64_t chunks, begun;
    } level;
} vs_agenda;

/* Takes the user's grain if there is one. Otherwise an index costs `work` simple operations, and a
 * task should have `task_work` of them. */
void vs__agenda_set_grain(vs_agenda *agenda, int64_t grain, int64_t work, int64_t task_work);

bool vs__level_is_thin(const vs_agenda *agenda, int64_t size, int64_t blocks);

/* The fewest chunks that balance the workers. */
static inline int64_t vs__few_chunks(const vs_agenda *agenda) {
    return agenda->workers == 1 ? 1 : 4 * agenda->workers;
}

/* A level of `size` indices is `blocks` blocks, none of which needs another. A block is runs, to
 * be run in order, and is never split. */
void vs__level_begin(vs_agenda *agenda, int64_t size, int64_t blocks, int64_t most_chunks);
void vs__block_begin(vs_agenda *agenda, int64_t size);
void vs__agenda_add_run(vs_agenda *agenda, const vs_range *run);

/* A whole 1-D level that can be cut anywhere. */
void vs__agenda_add_span(vs_agenda *agenda, vs_range span);

/* The whole range as one task, which runs `levels` levels by going through it in point order. */
void vs__agenda_as_one(vs_agenda *agenda, int64_t levels);

void vs__agenda_end(vs_agenda *agenda);

/* Cuts merged tasks into many launches. Checking mode sees only what leaves a task's regions. */
void vs__agenda_refine(vs_agenda *agenda);

void vs__agenda_discard(vs_agenda *agenda);

static inline int64_t vs__agenda_launches(const vs_agenda *agenda) {
    return (int64_t)agenda->launch_starts.count - 1;
}

static inline vs_range vs__launch_chunks(const vs_agenda *agenda, int64_t launch) {
    return (vs_range){agenda->launch_starts.items[launch], agenda->launch_starts.items[launch + 1]};
}

static inline vs_range vs__chunk_runs(const vs_agenda *agenda, int64_t chunk) {
    return (vs_range){agenda->chunk_starts.items[chunk], agenda->chunk_starts.items[chunk + 1]};
}

static inline const vs_range *vs__agenda_run(const vs_agenda *agenda, int64_t run) {
    return agenda->runs.items + run * agenda->dims;
}

static inline int64_t vs__length(vs_range range) { return range.hi - range.lo; }

static inline int64_t vs__square_root(int64_t value) { return (int64_t)sqrt((double)value); }

/* total * part / parts, without overflow. */
static inline int64_t vs__portion(int64_t total, int64_t part, int64_t parts) {
    return (int64_t)((__int128_t)total * part / parts);
}

#endif
