/* A forest with one analysis on it, and no runtime. */
#ifndef TESTS_ANALYSIS_STAGE_H
#define TESTS_ANALYSIS_STAGE_H

#include "analysis/analysis.h"
#include "base/settings.h"
#include "common/assertions.h"

typedef struct stage {
    vs_heap heap;
    vs_forest forest;
    vs_region *root;
    vs_analysis *analysis;
    uint64_t horizon, next_id;
    vs_ids ids; /* what the last use had to wait for, ascending */
} stage;

/* Three of cmocka's tests, each with its algorithm's number for a state. */
#define UNDER_ALGORITHM(test, algorithm)                                                           \
    { #test " (" #algorithm ")", test, NULL, NULL, &(int){algorithm }, }
#define UNDER_EACH_ALGORITHM(test)                                                                 \
    UNDER_ALGORITHM(test, VS_RAYCAST), UNDER_ALGORITHM(test, VS_WARNOCK),                          \
        UNDER_ALGORITHM(test, VS_PAINTER)

/* The forest claims two ranks, so that partitions can be spread. */
void stage_open(stage *self, int algorithm, vs_box bounds);

/* Fails the test if anything is left that the analysis retained or allocated. */
void stage_close(stage *self);

vs_set *stage_box(stage *self, vs_box box);
vs_partition *stage_equal(vs_region *parent, int64_t pieces);
vs_partition *stage_tiles(vs_region *parent, int64_t along_first, int64_t along_others);
vs_partition *stage_grown(vs_partition *source, int64_t radius);

/* A task with one use: fills in `ids`, commits, and collects garbage as a launch would. */
void stage_use(stage *self, vs_region *region, int mode);
void stage_use_box(stage *self, vs_box box, int mode);
void stage_use_pieces(stage *self, vs_partition *partition, int mode);

size_t stage_size(const stage *self);
void stage_verify(stage *self);

#endif
