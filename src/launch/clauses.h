/* Making and checking a launch's clauses. These change nothing of the runtime's and raise on the
 * call's own forest, so a task that spawns uses them too. */
#ifndef VS_LAUNCH_CLAUSES_H
#define VS_LAUNCH_CLAUSES_H

#include "launch/launch.h"

/* Refuses, naming the launch and where it was made. */
_Noreturn void vs__refuse_launch(vs_call *call, const char *name, const char *file, int line,
                                 vs_status status, const char *format, ...) VS_PRINTF(6, 7) VS_COLD;
#define VS_REFUSE_LAUNCH(call, site, ...)                                                          \
    vs__refuse_launch(call, (site)->name, (site)->file, (site)->line, __VA_ARGS__)

/* Whether one task may have these two uses of one point. */
bool vs__may_share(const vs_declared_use *a, const vs_declared_use *b);

/* Says that two uses of a task, which may not, share these points. */
void vs__describe_conflict(vs_failure *failure, const vs_shape *shape, const vs_declared_use *a,
                           const vs_declared_use *b, int64_t piece, const vs_set *shared);

static inline bool vs__is_use(const vs_clause *clause) {
    return (unsigned)clause->kind <= VS_REDUCE;
}

static inline bool vs__changes(const vs_clause *clause) {
    return clause->kind > VS_READ && clause->kind <= VS_REDUCE;
}

/* How many uses come before a clause, which may be one past the last. */
uint32_t vs__use_number(const vs_launch_info *info, const vs_clause *clause);

/* All but the clauses themselves. */
void vs__check_info(vs_call *call, const vs_launch_info *info);

/* For a clause of no known kind, or a use that vs__check_use has found wanting. */
_Noreturn void vs__refuse_clause(vs_call *call, const vs_launch_info *info,
                                 const vs_clause *clause) VS_COLD;

static inline void vs__check_use(vs_call *call, const vs_launch_info *info,
                                 const vs_clause *clause) {
    const vs_field *field = clause->as.use.field;
    vs_where where = clause->as.use.where;
    if (!field || !where.region == !where.partition ||
        (where.region ? where.region : where.partition->parent)->root != field->root)
        vs__refuse_clause(call, info, clause);
}

void vs__take_arguments(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                        vs_values *values);

/* The operator for a field with this name, or for results if that is NULL. */
const vs_reduction *vs__reduction_for(vs_call *call, const vs_launch_info *info, vs_operator op,
                                      vs_type type, size_t size, const char *field);

/* Adds a checked use to a shape that has room for it. It retains nothing. */
void vs__declare_use(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                     vs_shape *shape);

#endif
