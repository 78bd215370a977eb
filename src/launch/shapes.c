#include "launch/runtime.h"

#include <inttypes.h>

enum { HEAD_WORDS = 4, WORDS_PER_CLAUSE = 4 };

/* A region counts by its points, so one that is made afresh each time round a loop still repeats.
 */
static uint64_t *key_use(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                         uint64_t *word) {
    const vs_field *field = clause->as.use.field;
    const vs_region *region = clause->as.use.where.region;
    const vs_partition *partition = clause->as.use.where.partition;
    vs__check_use(call, info, clause);
    word[0] = (uint64_t)clause->kind | (uint64_t)(region != NULL) << 8 |
              (uint64_t)(uint32_t)clause->op << 32;
    word[1] = (uintptr_t)field;
    word[2] = region ? (uintptr_t)region->points : (uintptr_t)partition;
    if (call->forest->ranks == 1) return word + 3;
    word[3] = region                 ? (uint64_t)vs__region_rank(region) * 2 + (region->depth > 0)
              : partition->placement ? partition->placement->id
                                     : 0;
    return word + 4;
}

static void take_input(vs_call *call, const vs_launch_info *info, vs_future *input) {
    vs_shapes *shapes = &call->runtime->shapes;
    if (!input || input->forest != call->forest)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "input future %zu is %s",
                         shapes->inputs.count, input ? "of another runtime" : "NULL");
    VS_PUSH(call->forest->heap, shapes->inputs, input);
}

/* Splits a launch into its values and the words that identify its shape. */
static void read_clauses(vs_call *call, const vs_launch_info *info, const vs_launch_extras *extras,
                         vs_values *values) {
    vs_shapes *shapes = &call->runtime->shapes;
    shapes->key.count = shapes->inputs.count = 0;
    VS_RESERVE(call->forest->heap, shapes->key,
               HEAD_WORDS + WORDS_PER_CLAUSE * (size_t)info->clause_count);
    uint64_t *head = shapes->key.items, *word = head + HEAD_WORDS;
    *values = (vs_values){.context = extras->context, .release = extras->release};
    for (int i = 0; i < info->clause_count; i++) {
        const vs_clause *clause = &info->clauses[i];
        if (vs__is_use(clause)) {
            word = key_use(call, info, clause, word);
        } else if (clause->kind == VS_ARGUMENTS) {
            vs__take_arguments(call, info, clause, values);
        } else if (clause->kind == VS_INPUT_FUTURE) {
            take_input(call, info, clause->as.input);
        } else if (clause->kind == VS_RESULT_TYPE) {
            *word++ = (uint64_t)clause->kind | (uint64_t)(uint32_t)clause->op << 32;
            *word++ = (uint64_t)clause->as.result.type;
            *word++ = clause->as.result.size;
        } else {
            vs__refuse_clause(call, info, clause);
        }
    }
    head[0] = (uintptr_t)info->function;
    head[1] = (uintptr_t)info->name;
    head[2] = (uintptr_t)info->file;
    head[3] = (uint64_t)(uint32_t)info->line << 32 | shapes->inputs.count << 8 |
              (uint64_t)extras->purpose << 2 | (uint64_t)extras->trusted << 1 | extras->regardless;
    shapes->key.count = (size_t)(word - head);
    values->inputs = shapes->inputs.items;
}

static void check_field(vs_call *call, const vs_launch_info *info, const vs_field *field,
                        uint32_t number) {
    if (field->forest != call->forest || field->destroyed)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "use %" PRIu32 " has field '%s', which %s",
                         number, field->name,
                         field->destroyed ? "was destroyed" : "is of another runtime");
}

static void declare_result(vs_call *call, const vs_launch_info *info, const vs_clause *clause,
                           vs_shape *shape) {
    vs_type type = clause->as.result.type;
    size_t size = type == VS_BYTES ? clause->as.result.size : vs__type_size(type);
    if (shape->has_result) VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "it has two results");
    if (size == 0)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "its result has no size, or an unknown type");
    if (size > VS_MAX_BYTES)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_LIMIT,
                         "its result, %zu bytes, is past the limit of %" PRId64, size,
                         VS_MAX_BYTES);
    shape->has_result = true;
    shape->result_type = type;
    shape->result_size = size;
    if (clause->op != VS_NO_OPERATOR)
        shape->combine = vs__reduction_for(call, info, clause->op, type, size, NULL);
}

/* From names and ids, never addresses. */
static uint64_t mark_of(const vs_shape *shape) {
    uint64_t mark = vs__mix(vs__hash_text(shape->name), vs__hash_text(shape->file));
    mark = vs__mix(mark, (uint64_t)shape->line << 32 | shape->input_count);
    mark = vs__mix(mark, shape->result_size << 8 | shape->result_type);
    mark = vs__mix(mark, shape->combine ? vs__hash_text(shape->combine->name) : 0);
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++) {
        mark = vs__mix(vs__mix(mark, use->field->id),
                       (uint64_t)(uint32_t)use->mode << 8 | use->privilege);
        if (use->partition) mark = vs__mix(mark, use->partition->id);
        if (use->region && use->region->points) mark = vs__mix(mark, use->region->points->hash);
        if (use->region) mark = vs__mix(mark, (uint64_t)vs__region_rank(use->region));
    }
    return mark;
}

static vs_pace *pace_of(vs_heap *heap, vs_shapes *shapes, vs_task_function function) {
    vs_pace *pace = vs__map_get(&shapes->paces, (uintptr_t)function);
    if (!pace) vs__map_put(heap, &shapes->paces, (uintptr_t)function, pace = VS_NEW(heap, vs_pace));
    return pace;
}

static void intern(vs_heap *heap, vs_shapes *shapes, vs_shape *shape) {
    shape->same_hash = vs__map_get(&shapes->by_hash, shape->hash);
    vs__map_put(heap, &shapes->by_hash, shape->hash, shape);
}

static size_t own_bytes(size_t key_words, size_t uses) {
    return sizeof(vs_shape) + key_words * sizeof(uint64_t) + uses * sizeof(vs_declared_use);
}

static vs_shape *create_shape(vs_call *call, const vs_launch_info *info,
                              const vs_launch_extras *extras, uint64_t hash) {
    vs_heap *heap = call->forest->heap;
    vs_shapes *shapes = &call->runtime->shapes;
    size_t words = shapes->key.count,
           uses = info->clause_count ? vs__use_number(info, info->clauses + info->clause_count) : 0;
    vs_shape *shape = vs__allocate(heap, own_bytes(words, uses));
    uint64_t *key = memcpy(shape + 1, shapes->key.items, words * sizeof *key);
    *shape = (vs_shape){.function = info->function,
                        .name = info->name ? info->name : "(unnamed)",
                        .file = info->file,
                        .line = info->line,
                        .purpose = extras->purpose,
                        .regardless = extras->regardless,
                        .trusted = extras->trusted,
                        .uses = (vs_declared_use *)(key + words),
                        .input_count = (uint32_t)shapes->inputs.count,
                        .pieces = 1,
                        .pace = pace_of(heap, shapes, info->function),
                        .hash = hash,
                        .key = {.items = key, .count = words},
                        .fresh = true};
    for (int i = 0; i < info->clause_count; i++) {
        if (vs__is_use(&info->clauses[i])) {
            check_field(call, info, info->clauses[i].as.use.field, shape->use_count);
            vs__declare_use(call, info, &info->clauses[i], shape);
        }
        if (info->clauses[i].kind == VS_RESULT_TYPE)
            declare_result(call, info, &info->clauses[i], shape);
    }
    if (shape->has_result && shape->indexed && !shape->combine)
        VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT,
                         "an index launch needs an operator to reduce its results");
    for (vs_declared_use *use = shape->uses; use < shape->uses + uses; use++) {
        vs__field_retain(use->field);
        if (use->region) vs__region_retain(use->region);
        if (use->partition) vs__partition_retain(use->partition);
    }
    if (call->forest->ranks > 1) shape->mark = mark_of(shape);
    intern(heap, shapes, shape);
    return shape;
}

/* Word by word: wider loads would stall on the stores that have just written the key. */
static bool has_key(const vs_shape *shape, const vs_ids *key) {
    if (shape->key.count != key->count) return false;
    for (size_t i = 0; i < key->count; i++)
        if (shape->key.items[i] != key->items[i]) return false;
    return true;
}

vs_shape *vs__shape_find(vs_call *call, const vs_launch_info *info, const vs_launch_extras *extras,
                         vs_values *values) {
    vs_shapes *shapes = &call->runtime->shapes;
    vs__check_info(call, info);
    read_clauses(call, info, extras, values);
    /* In a replay the next shape is known, and comparing is cheaper than hashing. */
    vs_shape *shape = vs__replay_expected(&call->runtime->replay);
    if (shape && has_key(shape, &shapes->key)) return shape;
    uint64_t hash = 0;
    for (size_t i = 0; i < shapes->key.count; i++) hash = vs__mix(hash, shapes->key.items[i]);
    for (shape = vs__map_get(&shapes->by_hash, hash); shape; shape = shape->same_hash) {
        if (!has_key(shape, &shapes->key)) continue;
        shape->reused = true;
        return shape;
    }
    return create_shape(call, info, extras, hash);
}

static void free_shape(vs_forest *forest, vs_shape *shape) {
    for (vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++) {
        vs__field_release(use->field);
        vs__region_release(use->region);
        vs__partition_release(use->partition);
    }
    vs__placement_release(forest, shape->placement);
    vs__free(forest->heap, shape->points, vs__shape_table_bytes(shape));
    VS_DISCARD(forest->heap, shape->here);
    vs__free(forest->heap, shape, own_bytes(shape->key.count, shape->use_count));
}

static bool can_recur(const vs_shape *shape) {
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++)
        if (use->field->destroyed || (use->partition && use->partition->destroyed)) return false;
    return true;
}

/* A shape gets one whole interval to be used again, but counts as live only if it is used in a
 * later interval than it was made in. */
static void sweep_shapes(vs_shapes *shapes, vs_forest *forest) {
    vs_map old = shapes->by_hash;
    shapes->by_hash = (vs_map){0};
    shapes->new_bytes = shapes->live_bytes = 0;
    vs_shape *shape;
    for (size_t at = 0; (shape = vs__map_next(&old, &at));)
        for (vs_shape *next; shape; shape = next) {
            next = shape->same_hash;
            if (!shape->references && !((shape->fresh || shape->reused) && can_recur(shape))) {
                free_shape(forest, shape);
                continue;
            }
            if (shape->references || (shape->reused && !shape->fresh))
                shapes->live_bytes += vs__shape_weight(shape);
            shape->fresh = shape->reused = false;
            intern(forest->heap, shapes, shape);
        }
    vs__map_discard(forest->heap, &old);
}

void vs__shapes_sweep(vs_shapes *shapes, vs_forest *forest) {
    vs_geometry *geometry = &forest->geometry;
    if (shapes->littered || shapes->new_bytes > shapes->live_bytes + VS_SHAPE_SLACK)
        sweep_shapes(shapes, forest);
    /* A result that was used lately outlasts one collection. */
    if (shapes->littered) vs__geometry_collect(geometry);
    if (shapes->littered || vs__collection_due(geometry)) vs__geometry_collect(geometry);
    shapes->littered = false;
}
