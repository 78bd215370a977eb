/* A loop's clauses. */
#ifndef VS_WAVEFRONT_USES_H
#define VS_WAVEFRONT_USES_H

#include "wavefront/schedule.h"

/* A use made by vs_use_at has no region. Its reach is kept as a negative operator. */
static inline bool vs__has_reach(const vs_clause *clause) {
    return clause->kind <= VS_REDUCE && clause->op < 0;
}

static inline vs_loop_reach vs__reach_of(const vs_clause *clause) {
    return (vs_loop_reach)~clause->op;
}

/* Refuses a loop whose result could depend on how it is cut. The launches check the rest. */
void vs__loop_check(vs_call *call, const vs_schedule *schedule, const vs_loop_info *loop);

#endif
