/* Partitions: their pieces, and finding the pieces that meet a set. Nothing here communicates. */
#ifndef VS_REGIONS_PARTITION_H
#define VS_REGIONS_PARTITION_H

#include "geometry/index.h"
#include "regions/placement.h"

typedef enum vs_partition_kind {
    VS_EQUAL, /* these three are formulas: pieces are made when asked for */
    VS_TILES,
    VS_GROWN,
    VS_LISTED, /* every rank has every piece */
    VS_SPREAD, /* a piece is whole on its holder; other ranks learn the parts that they need */
} vs_partition_kind;

typedef enum vs_answer { VS_UNKNOWN, VS_NO, VS_YES } vs_answer;

/* Invariant, in a spread partition: within `known`, this rank's pieces are the true ones. */
struct vs_partition {
    vs_forest *forest;
    vs_region *parent;
    vs_partition_kind kind;
    int64_t count;
    vs_placement *placement;
    vs_answer disjoint, complete; /* never guessed, and in a spread partition agreed by all ranks */
    bool spreads;                 /* it was made spread, or would be on several ranks */
    bool destroyed;               /* the user's handle is gone, so caches should let go */
    uint64_t id;
    size_t references;
    vs_partition *next, **link; /* in its root's list */

    vs_map pieces;                   /* number to region */
    vs_map handles;                  /* of shared pieces, where the program asked for one */
    VS_VECTOR(vs_region *) replaced; /* partial pieces that fuller ones took over from */
    vs_index index;                  /* of the listed or spread pieces, made when first needed */
    bool indexed;
    int64_t slack; /* how much more work an index of bounds may waste; negative once it has boxes */
    vs_set *cover; /* the union of the listed pieces, made when first needed */

    int64_t tiles[VS_MAX_DIMS];
    vs_partition *source; /* that this was grown or picked from */
    int64_t radius;

    vs_placement *holders; /* of a spread partition's pieces: its placement when it was made */
    vs_set *known;
    uint64_t version; /* changes when this rank learns more */
    vs_ids fetched;   /* placements that have their pieces whole, the same on every rank */
    vs_ids apart;     /* uses that the ranks have found to share no point with it in any task */
    struct vs_directory *directory;
    void (*close_directory)(vs_partition *partition); /* NULL until there is one */

    bool flattened; /* this rank's pieces have been */
    uint64_t sizes; /* partitions with the same number here have pieces of the same sizes */
};

/* Returns one reference. The caller fills in the formula, or sets the pieces. */
vs_partition *vs__partition_create(vs_region *parent, vs_partition_kind kind, int64_t count);

static inline vs_partition *vs__partition_retain(vs_partition *partition) {
    partition->references++;
    return partition;
}
void vs__partition_release(vs_partition *partition);

/* Sets a listed or spread piece, or what is now known of it. A piece never set is empty. */
void vs__piece_set(vs_partition *partition, int64_t piece, vs_set *points, bool partial);

/* Makes a piece the very region that is a piece of `partition->source`. */
void vs__piece_share(vs_partition *partition, int64_t piece, vs_region *region);

/* A piece, as far as this rank knows it. Borrowed, until the next launch. */
vs_region *vs__piece(vs_partition *partition, int64_t piece);

static inline vs_region *vs__piece_pin(vs_region *piece) {
    piece->pinned = true;
    return piece;
}

/* The same, but the partition's own even if it shares the piece, and so placed by this partition.
 */
vs_region *vs__piece_handle(vs_partition *partition, int64_t piece);

/* The same points, in a geometry of the caller's. It changes nothing else, so a task may call it
 * for a formula or a listed partition. */
vs_set *vs__piece_points_in(vs_geometry *geometry, const vs_partition *partition, int64_t piece);

static inline int vs__piece_rank(const vs_partition *partition, int64_t piece) {
    return vs__placed_on(partition->forest, partition->placement, partition->count, piece);
}

/* Of a spread partition. */
static inline int vs__piece_holder(const vs_partition *partition, int64_t piece) {
    return vs__placed_on(partition->forest, partition->holders, partition->count, piece);
}

/* Forgets, in all partitions under a root, what can be learned or worked out again: partial pieces
 * outside `points`, and formulas' pieces that are not pinned. */
void vs__partitions_forget(vs_region *root, vs_set *points);

/* Replaces `pieces` by an ascending list with every known piece that meets `points`, and perhaps a
 * few that do not. */
void vs__partition_search(vs_partition *partition, vs_set *points, vs_integers *pieces);

/* The union of the pieces, as far as this rank knows them, and whether any two overlap. */
typedef struct vs_coverage {
    vs_set *points;
    bool overlapping;
} vs_coverage;
vs_coverage vs__partition_coverage(vs_partition *partition);

/* What this rank can tell alone: works out `disjoint` and `complete` unless the partition is
 * spread. It takes a look at every piece, but for equal and tiles. */
void vs__partition_classify(vs_partition *partition);

/* A set that holds every piece, and is the same on every rank and at all times. */
vs_set *vs__partition_cover(vs_partition *partition);

#endif
