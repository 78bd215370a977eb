/* Visibility: what can be seen of a field's history from a set of its points?
 *
 * Looking back through time, a write is opaque, and reads and reductions are not. An analysis
 * records entries on sets of points, and reports the entries that no later write hides. It has no
 * threads and no data, and does not know what an entry stands for: the dependence analysis asks it
 * about steps, and coherence asks it about ranks and buffers. */
#ifndef VS_ANALYSIS_ANALYSIS_H
#define VS_ANALYSIS_ANALYSIS_H

#include "analysis/arena.h"
#include "regions/partition.h"

/* Any other mode is the operator of a reduction. */
enum { VS_MODE_WRITE = -1, VS_MODE_READ = 0 };

static inline bool vs__modes_interfere(int a, int b) { return a != b || a == VS_MODE_WRITE; }

typedef struct vs_entry {
    uint64_t id;
    int mode;
    int rank; /* this and the rest mean nothing to the analysis */
    uint32_t piece;
    uint32_t use;
    uint64_t clock;
} vs_entry;

/* An entry, and some of the points at which it is visible. */
typedef struct vs_sighting {
    vs_entry entry;
    vs_set *points;
} vs_sighting;

typedef VS_VECTOR(vs_sighting) vs_sightings;

/* Some points, and a region that holds them all: where in the region tree to start looking. */
typedef struct vs_area {
    vs_region *region;
    vs_set *points; /* not empty */
} vs_area;

typedef struct vs_analysis vs_analysis;

typedef struct vs_algorithm {
    vs_analysis *(*create)(const vs_analysis *head);
    void (*destroy)(vs_analysis *analysis);

    /* Appends the ids of the visible entries that interfere with `mode`, perhaps repeatedly. */
    void (*interfering)(vs_analysis *analysis, vs_area area, int mode, vs_ids *ids);

    /* Appends every visible entry with exactly the points of the area where it is visible, in any
     * order. An entry may come in several disjoint parts. */
    void (*visible)(vs_analysis *analysis, vs_area area, vs_sightings *sightings);

    /* Records an entry that is later than all others. */
    void (*commit)(vs_analysis *analysis, vs_area area, const vs_entry *entry);

    /* How many sets or history entries it holds. */
    size_t (*size)(const vs_analysis *analysis);

    /* NULL if its invariants hold, else which does not. */
    const char *(*verify)(vs_analysis *analysis);
} vs_algorithm;

/* The head of each algorithm's own state. It retains the regions and sets that it keeps. */
struct vs_analysis {
    const vs_algorithm *algorithm;
    vs_region *root;
    /* Entries with an id below *horizon no longer matter, and may be forgotten at any time, along
     * with all that they hide. Ids then ascend. NULL if all matter. */
    const uint64_t *horizon;
    vs_arena arena;
};

extern const vs_algorithm vs__raycast, vs__warnock, vs__painter;

/* `which` is the value of the setting. */
vs_analysis *vs__analysis_create(int64_t which, vs_region *root, const uint64_t *horizon);

#endif
