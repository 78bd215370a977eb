#include "wavefront/uses.h"

#include <inttypes.h>

vs_clause vs_use_at(vs_clause_kind privilege, vs_field *field, vs_loop_reach reach) {
    return vs_use(privilege, field, vs_in_region(NULL), ~(int)(reach & INT16_MAX));
}

static void check_root(vs_call *call, const vs_field *field, const vs_region *root,
                       const char *role) {
    if (field->root != root)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field '%s' is not of %s root, '%s'", field->name,
                   role, vs__root_name(root));
}

static void check_axis(vs_call *call, const vs_agenda *agenda, const vs_field *field, int axis) {
    if (axis >= agenda->dims)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field '%s' is used at an axis that the loop lacks",
                   field->name);
    const vs_range needed = agenda->range[axis];
    const vs_box bounds = field->root->as_root->bounds;
    if (bounds.dims != 1 ||
        (agenda->size > 0 && (needed.lo < bounds.lo[0] || needed.hi > bounds.hi[0])))
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the field '%s' has to be 1-D and to cover axis %d of the range, from %" PRId64
                   " up to %" PRId64,
                   field->name, axis, needed.lo, needed.hi);
}

/* In 2-D, tiles that share a row or a column are never in one level, and run in point order. */
static bool may_change(const vs_agenda *agenda, vs_loop_reach reach, vs_clause_kind privilege) {
    if (reach == VS_AT_INDEX) return privilege != VS_REDUCE;
    return privilege == VS_READ_WRITE &&
           (reach == VS_AT_SOURCES || (reach >= VS_AT_AXIS0 && agenda->dims == 2));
}

static void check_reach(vs_call *call, const vs_schedule *schedule, const vs_clause *use) {
    const vs_field *field = use->as.use.field;
    const vs_loop_reach reach = vs__reach_of(use);
    if (reach >= VS_AT_AXIS0) {
        check_axis(call, &schedule->agenda, field, (int)(reach - VS_AT_AXIS0));
    } else if (reach == VS_AT_ENTRIES) {
        if (!schedule->entries_root)
            vs__refuse(call, VS_ERROR_ARGUMENT, "VS_AT_ENTRIES needs the shape vs_shape_rows");
        check_root(call, field, schedule->entries_root, "the entries'");
    } else {
        check_root(call, field, schedule->root, "the loop's");
    }
    if (use->kind != VS_READ && !may_change(&schedule->agenda, reach, use->kind))
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the field '%s' cannot be changed with this privilege and reach; a loop may "
                   "write at its index, and read-write there, at its sources or on an axis in 2-D",
                   field->name);
}

static void check_region(vs_call *call, const vs_clause *use) {
    const char *name = use->as.use.field->name;
    if (use->as.use.where.partition)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the field '%s' is used in a partition, but a loop makes its own; give a reach",
                   name);
    if (use->kind != VS_READ)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the field '%s' may only be read in a region; to change it, give a reach", name);
}

static void check_named_once(vs_call *call, const vs_loop_info *loop, const vs_clause *use) {
    for (const vs_clause *other = loop->clauses; other < loop->clauses + loop->clause_count;
         other++)
        if (other != use && other->kind <= VS_REDUCE && other->as.use.field == use->as.use.field)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the loop changes the field '%s', so it has to be named once",
                       use->as.use.field->name);
}

static void check_use(vs_call *call, const vs_schedule *schedule, const vs_loop_info *loop,
                      const vs_clause *use) {
    vs__need(call, use->as.use.field, "a use's field");
    if (use->as.use.field->forest != schedule->forest)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field '%s' is of another runtime",
                   use->as.use.field->name);
    if (vs__has_reach(use))
        check_reach(call, schedule, use);
    else
        check_region(call, use);
    if (use->kind != VS_READ) check_named_once(call, loop, use);
}

void vs__loop_check(vs_call *call, const vs_schedule *schedule, const vs_loop_info *loop) {
    vs__need(call, loop, "the loop");
    if (loop->size != sizeof *loop)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the loop's size is not sizeof(vs_loop_info)");
    if (!loop->function) vs__refuse(call, VS_ERROR_ARGUMENT, "the loop's function is NULL");
    if (loop->clause_count < 0) vs__refuse(call, VS_ERROR_ARGUMENT, "the clause count is negative");
    if (loop->clause_count > VS_MAX_LOOP_CLAUSES)
        vs__refuse(call, VS_ERROR_LIMIT, "a loop of %d clauses is past the limit of %d",
                   loop->clause_count, VS_MAX_LOOP_CLAUSES);
    if (loop->clause_count > 0) vs__need(call, loop->clauses, "the list of clauses");
    for (int k = 0; k < loop->clause_count; k++) {
        const vs_clause *clause = &loop->clauses[k];
        if (clause->kind == VS_RESULT_TYPE)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "a loop has no result; write a field, and reduce it in a later launch");
        if (clause->kind <= VS_REDUCE) check_use(call, schedule, loop, clause);
    }
}
