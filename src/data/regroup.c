/* Moving fields along a regrouping's route. */
#include "data/route.h"
#include "data/where.h"
#include "derive/derive.h"
#include "derive/scan.h"
#include "exec/task.h"
#include "geometry/sort.h"

/* The first launch of a regrouping has the key, the fields, `moved_to`, arguments and a result. */
enum { MOST_FIELDS = VS_MAX_CLAUSES - 4 };

/* A batch's elements, on the rank that will store them. */
typedef struct delivery {
    int64_t position, count;
    const char *elements;
} delivery;

typedef struct move {
    const vs_route *route;
    const vs_set *region;           /* with its points counted */
    vs_bytes sorted;                /* an element for each slot */
    VS_VECTOR(delivery) deliveries; /* by ascending position */
} move;

__attribute__((always_inline)) static inline void
scatter(char *sorted, const uint32_t *slots, const char *elements, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++)
        memcpy(sorted + slots[i] * size, elements + (size_t)i * size, size);
}

static void sort_elements(vs_stint *stint) {
    const move *job = stint->context;
    const vs_set *points = vs__task_points(stint->task, 0);
    if (!points) return;
    const vs_memory *memory = vs__task_memory(stint->task, 0);
    int64_t first = vs__route_stretch(job->route, stint)->slot;
    const uint32_t *slots = job->route->slots.items + first;
    char *sorted = job->sorted.items + (size_t)first * memory->size;
    for (const vs_range *run = points->ranges; run != points->ranges + points->count; run++) {
        const char *elements = vs__memory_at(memory, &run->lo, 1);
        int64_t count = run->hi - run->lo;
        if (memory->size == sizeof(int64_t))
            scatter(sorted, slots, elements, count, sizeof(int64_t));
        else if (memory->size == sizeof(int32_t))
            scatter(sorted, slots, elements, count, sizeof(int32_t));
        else
            scatter(sorted, slots, elements, count, memory->size);
        slots += count;
    }
}

static const delivery *delivery_at(const move *job, int64_t position) {
    size_t first = 0, last = job->deliveries.count;
    while (last - first > 1) {
        size_t middle = first + (last - first) / 2;
        *(job->deliveries.items[middle].position <= position ? &first : &last) = middle;
    }
    return job->deliveries.items + first;
}

static void store_elements(vs_stint *stint) {
    const move *job = stint->context;
    const vs_set *points = vs__task_points(stint->task, 0);
    if (!points) return;
    const vs_memory *memory = vs__task_memory(stint->task, 0);
    int64_t position = vs__counted_position(job->region, &points->bounds->lo);
    const delivery *next = delivery_at(job, position);
    for (const vs_range *run = points->ranges; run != points->ranges + points->count; run++) {
        for (int64_t point = run->lo; point < run->hi;) {
            if (position == next->position + next->count) next++;
            int64_t taken = position - next->position;
            int64_t count = VS_LEAST(run->hi - point, next->count - taken);
            memcpy(vs__memory_at(memory, &point, 1), next->elements + (size_t)taken * memory->size,
                   (size_t)count * memory->size);
            point += count;
            position += count;
        }
    }
}

/* A letter that grew as it was written would be copied as it grew. */
static void reserve_letters(vs_forest *forest, const vs_route *route, size_t size,
                            vs_letters *letters) {
    VS_EACH (vs_batch, batch, route->batches) {
        int rank = vs__piece_rank(route->to, batch->key);
        if (rank != forest->rank)
            vs__letter_to(forest->heap, letters, rank)->capacity +=
                2 * sizeof(int64_t) + (size_t)batch->count * size;
    }
    VS_EACH (vs_letter, letter, *letters)
        letter->bytes.items = vs__allocate(forest->heap, letter->bytes.capacity);
}

static void deliver(vs_call *call, move *job, size_t size, vs_letters *letters) {
    vs_heap *heap = call->forest->heap;
    job->deliveries.count = 0;
    reserve_letters(call->forest, job->route, size, letters);
    VS_EACH (vs_batch, batch, job->route->batches) {
        const char *elements = job->sorted.items + (size_t)batch->slot * size;
        int rank = vs__piece_rank(job->route->to, batch->key);
        if (rank == call->forest->rank) {
            VS_PUSH(heap, job->deliveries, (delivery){batch->position, batch->count, elements});
            continue;
        }
        vs_bytes *bytes = vs__letter_to(heap, letters, rank);
        vs__append(heap, bytes, (int64_t[]){batch->position, batch->count}, 2 * sizeof(int64_t));
        vs__append(heap, bytes, elements, (size_t)batch->count * size);
    }
    vs__net_exchange(vs__net(call->runtime), letters);
    VS_EACH (vs_letter, letter, *letters) {
        const char *cursor = letter->bytes.items;
        while (cursor != letter->bytes.items + letter->bytes.count) {
            int64_t header[2];
            vs__take(&cursor, header, sizeof header);
            VS_PUSH(heap, job->deliveries, (delivery){header[0], header[1], cursor});
            cursor += (size_t)header[1] * size;
        }
    }
    vs__sort_records(heap, job->deliveries.items, job->deliveries.count, sizeof(delivery));
}

static void move_field(vs_call *call, move *job, vs_field *field) {
    vs_letters letters = {0};
    vs__job_run(call, sort_elements, job, (vs_clause[]){vs_read(field, job->route->from)}, 1, NULL);
    deliver(call, job, field->size, &letters);
    vs__job_run(call, store_elements, job, (vs_clause[]){vs_write(field, job->route->to)}, 1, NULL);
    vs__letters_discard(call->forest->heap, &letters);
}

/* The keys need not travel: each piece has one. */
static void store_keys(vs_stint *stint) {
    const vs_memory *memory = vs__task_memory(stint->task, 0);
    int64_t key = vs_task_piece(stint->task);
    size_t low_end = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof key - memory->size : 0;
    vs__fill(memory, vs__task_points(stint->task, 0), (const char *)&key + low_end);
}

/* Lists the region's points at some consecutive positions. */
static void list_points(const vs_set *region, int64_t position, int64_t count, int64_t *points) {
    int64_t point;
    vs__counted_point(region, position, &point);
    size_t run = vs__set_seek(region, 0, region->count, 0, point);
    for (int64_t i = 0; i < count; i++) {
        if (point == region->ranges[run].hi) point = region->ranges[++run].lo;
        points[i] = point++;
    }
}

static void store_destinations(vs_stint *stint) {
    const move *job = stint->context;
    if (!vs__task_points(stint->task, 0)) return;
    const vs_stretch *stretch = vs__route_stretch(job->route, stint);
    int64_t *by_slot = (int64_t *)(void *)job->sorted.items;
    for (size_t i = stretch->first_batch; i < stretch->last_batch; i++) {
        const vs_batch *batch = job->route->batches.items + i;
        list_points(job->region, batch->position, batch->count, by_slot + batch->slot);
    }
    const uint32_t *slot = job->route->slots.items + stretch->slot;
    int64_t *moved_to = VS_DATA(int64_t, stint->task, 0);
    VS_FOR_POINTS (point, stint->task, 0) moved_to[point] = by_slot[stretch->slot + *slot++];
}

static void check_field(vs_call *call, const vs_partition *current, const vs_field *field,
                        const char *what) {
    vs__given_field(call, field, what);
    vs__need_field_of(call, field, current->parent, "the partition");
}

static void check_moved_fields(vs_call *call, const vs_partition *current, vs_field *const *fields,
                               int field_count, const vs_field *moved_to) {
    if (field_count < 0)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field count %d is negative", field_count);
    if (field_count > MOST_FIELDS)
        vs__refuse(call, VS_ERROR_LIMIT, "%d fields are more than the limit of %d", field_count,
                   MOST_FIELDS);
    if (field_count > 0) vs__need(call, fields, "the list of fields");
    for (int i = 0; i < field_count; i++) {
        check_field(call, current, fields[i], "a listed field");
        bool repeated = fields[i] == moved_to;
        for (int earlier = 0; earlier < i; earlier++) repeated |= fields[earlier] == fields[i];
        if (repeated)
            vs__refuse(call, VS_ERROR_ARGUMENT, "field '%s' is given twice", fields[i]->name);
    }
    if (!moved_to) return;
    check_field(call, current, moved_to, "moved_to");
    if (moved_to->type != VS_INT64)
        vs__refuse(call, VS_ERROR_ARGUMENT, "moved_to, field '%s', holds %s, and must hold int64",
                   moved_to->name, vs__type_name(moved_to->type));
}

static void check_current(vs_call *call, vs_partition *current) {
    vs__given_partition(call, current, "the partition");
    if (current->parent->dims != 1)
        vs__refuse(call, VS_ERROR_ARGUMENT, "root '%s' is %d-D, and must be 1-D",
                   vs__root_name(current->parent), current->parent->dims);
    vs__partition_settle(vs__net(call->runtime), current);
    if (current->disjoint != VS_YES || current->complete != VS_YES)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the partition must be disjoint and complete, but %s",
                   current->disjoint != VS_YES ? "its pieces overlap" : "it leaves points out");
}

/* If the pieces are stretches of the region, their data can be sorted where it is. */
static bool made_of_stretches(vs_call *call, vs_partition *current) {
    vs_geometry *geometry = &call->forest->geometry;
    vs_set *whole = current->parent->points;
    if (current->kind <= VS_TILES && vs__set_volume(whole) <= VS_LONGEST_STRETCH) return true;
    vs_integers pieces = {0};
    int64_t scattered = 0;
    vs__partition_fetch(vs__net(call->runtime), current, current->placement);
    vs__placed_here(call->forest, current->placement, current->count, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        const vs_set *points = vs__piece(current, *piece)->points;
        scattered |= vs__set_volume(points) > VS_LONGEST_STRETCH;
        scattered |= points && vs__set_position(geometry, whole, &points->bounds->hi) -
                                       vs__set_position(geometry, whole, &points->bounds->lo) !=
                                   points->volume;
    }
    VS_DISCARD(call->forest->heap, pieces);
    vs__net_allreduce(vs__net(call->runtime), &scattered, sizeof scattered, vs__merge_maxima);
    return !scattered;
}

/* The first launch names every field as it will be used, so that whatever would stop a later
 * launch stops this one, before anything has changed. */
static void find_route(vs_call *call, vs_route *route, vs_field *key, vs_field *const *fields,
                       int field_count, vs_field *moved_to) {
    VS_VECTOR(vs_clause) uses = {0};
    VS_PUSH(call->forest->heap, uses, vs_read(key, route->from));
    for (int i = 0; i < field_count; i++)
        VS_PUSH(call->forest->heap, uses, vs_read_write(fields[i], route->from));
    if (moved_to && moved_to->lease.open)
        VS_PUSH(call->forest->heap, uses, vs_read_write(moved_to, route->from));
    vs__route_find(call, route, uses.items, (int)uses.count);
    VS_DISCARD(call->forest->heap, uses);
}

static void follow_route(vs_call *call, const vs_route *route, const vs_field *key,
                         vs_field *const *fields, int field_count, vs_field *moved_to) {
    vs_forest *forest = call->forest;
    vs_set *region = route->to->parent->points;
    if (!region) return;
    vs__set_count_points(&forest->geometry, region);
    move job = {.route = route, .region = region};
    size_t largest = moved_to ? moved_to->size : 0;
    for (int i = 0; i < field_count; i++) largest = VS_MOST(largest, fields[i]->size);
    VS_RESERVE(forest->heap, job.sorted, route->slots.count * largest);
    for (int i = 0; i < field_count; i++) {
        if (fields[i] == key)
            vs__job_run(call, store_keys, NULL, (vs_clause[]){vs_write(fields[i], route->to)}, 1,
                        NULL);
        else
            move_field(call, &job, fields[i]);
    }
    if (moved_to)
        vs__job_run(call, store_destinations, &job, (vs_clause[]){vs_write(moved_to, route->from)},
                    1, NULL);
    VS_DISCARD(forest->heap, job.sorted);
    VS_DISCARD(forest->heap, job.deliveries);
}

vs_partition *vs_regroup(vs_partition *current, vs_field *key, int64_t pieces,
                         vs_field *const *fields, int field_count, vs_field *moved_to) {
    vs_call call;
    vs__abandon_after_error(fields, field_count <= MOST_FIELDS ? field_count : 0);
    vs__abandon_after_error(&moved_to, 1);
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(current, key), VS_MAKES, NULL);
    check_current(&call, current);
    check_field(&call, current, key, "the key");
    vs__need_integers(&call, key);
    vs__given_piece_count(&call, pieces);
    check_moved_fields(&call, current, fields, field_count, moved_to);

    vs_route route = {.to = vs__partition_begin(&call, current->parent, VS_SPREAD, pieces, NULL)};
    route.to->disjoint = route.to->complete = VS_YES;
    if (pieces == current->count) route.to->placement = vs__placement_retain(current->placement);
    route.from = made_of_stretches(&call, current) ? current : vs__stretches(current->parent);
    find_route(&call, &route, key, fields, field_count, moved_to);
    follow_route(&call, &route, key, fields, field_count, moved_to);
    vs__route_discard(call.forest->heap, &route);
    if (route.from != current) vs__partition_drop(&call, route.from);
    return vs__leave(&call), route.to;
}
