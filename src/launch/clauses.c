#include "launch/runtime.h"

#include <inttypes.h>
#include <stdio.h>

extern inline vs_where vs_in_region(vs_region *region);
extern inline vs_where vs_in_pieces(vs_partition *partition);
extern inline vs_clause vs_use(vs_clause_kind privilege, vs_field *field, vs_where where,
                               vs_operator op);

vs_clause vs_arguments(const void *bytes, size_t size) {
    return (vs_clause){VS_ARGUMENTS, .as.arguments = {bytes, size}};
}

vs_clause vs_input(vs_future *future) { return (vs_clause){VS_INPUT_FUTURE, .as.input = future}; }

vs_clause vs_returns(vs_type type, vs_operator op) {
    return (vs_clause){VS_RESULT_TYPE, op, .as.result = {type, 0}};
}

vs_clause vs_returns_sized(size_t size, vs_operator op) {
    return (vs_clause){VS_RESULT_TYPE, op, .as.result = {VS_BYTES, size}};
}

void vs__refuse_launch(vs_call *call, const char *name, const char *file, int line,
                       vs_status status, const char *format, ...) {
    vs_failure cause;
    va_list values;
    va_start(values, format);
    vs__describe_list(&cause, status, format, values);
    va_end(values);
    if (!name) name = "a task";
    if (file)
        vs__raise(call->forest->heap, status, "launch of %s (%s:%d): %s", name, file, line,
                  cause.message);
    vs__raise(call->forest->heap, status, "%s: %s", name, cause.message);
}

uint32_t vs__use_number(const vs_launch_info *info, const vs_clause *clause) {
    uint32_t number = 0;
    for (const vs_clause *earlier = info->clauses; earlier < clause; earlier++)
        number += vs__is_use(earlier);
    return number;
}

void vs__check_info(vs_call *call, const vs_launch_info *info) {
    vs__need(call, info, "the launch");
    if (info->size != sizeof *info)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the launch's size is %zu, not sizeof(vs_launch_info), %zu", info->size,
                   sizeof *info);
    if (!info->function) VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "its function is NULL");
    if (info->clause_count > VS_MAX_CLAUSES)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_LIMIT,
                         "its %d uses and other clauses are past the limit of %d",
                         info->clause_count, VS_MAX_CLAUSES);
    if (info->clause_count < 0 || (info->clause_count > 0 && !info->clauses))
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "its clauses are NULL, or their count is negative");
}

void vs__refuse_clause(vs_call *call, const vs_launch_info *info, const vs_clause *clause) {
    if (!vs__is_use(clause))
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "clause %td is of an unknown kind or privilege, %d",
                         clause - info->clauses, (int)clause->kind);
    const vs_field *field = clause->as.use.field;
    const vs_region *region = clause->as.use.where.region;
    const vs_partition *partition = clause->as.use.where.partition;
    if (field && !region && !partition && clause->op < 0)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "use %" PRIu32 " names no region, so it suits only a wavefront loop",
                         vs__use_number(info, clause));
    if (!field || !region == !partition)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "use %" PRIu32 " has %s",
                         vs__use_number(info, clause),
                         !field   ? "a NULL field"
                         : region ? "both a region and a partition"
                                  : "a NULL region or partition");
    const vs_region *root = region ? region->root : partition->parent->root;
    VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                     "use %" PRIu32 " has field '%s' of root '%s', but a %s of another root, '%s'",
                     vs__use_number(info, clause), field->name, vs__root_name(field->root),
                     region ? "region" : "partition", vs__root_name(root));
}

void vs__take_arguments(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                        vs_values *values) {
    size_t size = clause->as.arguments.size;
    if (values->arguments)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "it has two sets of arguments");
    if (size > VS_MAX_BYTES)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_LIMIT,
                         "its arguments, %zu bytes, are past the limit of %" PRId64, size,
                         VS_MAX_BYTES);
    if (size && !clause->as.arguments.bytes)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "its arguments are NULL");
    values->arguments = clause->as.arguments.bytes;
    values->argument_size = size;
}

const vs_reduction *vs__reduction_for(vs_call *call, const vs_launch_info *info, vs_operator op,
                                      vs_type type, size_t size, const char *field) {
    vs_failure why;
    const vs_reduction *reduction =
        vs__find_reduction(&call->runtime->operators, op, type, size, &why);
    if (!reduction && field)
        VS_REFUSE_LAUNCH(call, info, why.status, "it cannot reduce into field '%s': %s", field,
                         why.message);
    if (!reduction)
        VS_REFUSE_LAUNCH(call, info, why.status, "it cannot reduce its results: %s", why.message);
    return reduction;
}

void vs__declare_use(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                     vs_shape *shape) {
    vs_declared_use use = {.field = clause->as.use.field,
                           .region = clause->as.use.where.region,
                           .partition = clause->as.use.where.partition,
                           .privilege = clause->kind,
                           .mode = clause->kind == VS_READ ? VS_MODE_READ : VS_MODE_WRITE};
    if (use.privilege == VS_REDUCE) {
        use.reduction = vs__reduction_for(call, info, clause->op, use.field->type, use.field->size,
                                          use.field->name);
        use.mode = clause->op;
        use.buffer = shape->buffer_count++;
    }
    if (use.partition && shape->indexed && use.partition->count != shape->pieces)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "use %" PRIu32 " has a partition of %" PRId64
                         " pieces, but an earlier use has one of %" PRId64,
                         shape->use_count, use.partition->count, shape->pieces);
    if (use.partition) {
        shape->indexed = true;
        shape->pieces = use.partition->count;
    }
    shape->uses[shape->use_count++] = use;
}

bool vs__may_share(const vs_declared_use *a, const vs_declared_use *b) {
    return !vs__modes_interfere(a->mode, b->mode) ||
           (a->privilege == VS_READ && b->privilege == VS_READ_WRITE) ||
           (a->privilege == VS_READ_WRITE && b->privilege == VS_READ);
}

void vs__describe_conflict(vs_failure *failure, const vs_shape *shape, const vs_declared_use *a,
                           const vs_declared_use *b, int64_t piece, const vs_set *shared) {
    char where[40] = "";
    if (shape->indexed) snprintf(where, sizeof where, "in piece %" PRId64 ", ", piece);
    vs__describe(
        failure, VS_ERROR_ARGUMENT,
        "launch of %s (%s:%d): %suse %td (%s) and use %td (%s) conflict: both have point %s of "
        "field '%s' in region '%s'",
        shape->name, shape->file ? shape->file : "", shape->line, where, a - shape->uses,
        vs__privilege_name(a->privilege), b - shape->uses, vs__privilege_name(b->privilege),
        vs__first_point_text(shared).text, a->field->name, vs__root_name(a->field->root));
    failure->piece = piece;
}
