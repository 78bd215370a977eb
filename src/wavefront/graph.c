/* Inspected shapes: reading the structure from its fields, and what each chunk needs of it. Every
 * rank reads all of it, and so makes the same schedule with no further message. */
#include "wavefront/graph.h"

#include "derive/scan.h"

#include <inttypes.h>

static vs_bytes export_span(vs_call *call, vs_field *field, vs_range span) {
    size_t size;
    if (__builtin_mul_overflow((size_t)vs__length(span), field->size, &size)) size = SIZE_MAX;
    vs_bytes bytes = {vs__allocate(call->forest->heap, size), size, size};
    vs_status status = vs_export(field, vs_box1(span.lo, span.hi), bytes.items, NULL);
    if (status != VS_OK) vs__refuse(call, status, "the field '%s' could not be read", field->name);
    return bytes;
}

/* Reads the rows, and returns the span of their entries. */
static vs_range read_rows(vs_call *call, vs_graph *graph, const vs_loop_shape *shape,
                          vs_range range) {
    const size_t size = (size_t)graph->size;
    graph->rows = (vs_ranges){(void *)export_span(call, shape->ranges, range).items, size, size};
    const vs_box all = shape->points->root->as_root->bounds;
    vs_range span = {all.hi[0], all.lo[0]};
    for (int64_t i = 0; i < graph->size; i++) {
        const vs_range row = graph->rows.items[i];
        if (row.hi <= row.lo) continue;
        if (row.lo < all.lo[0] || row.hi > all.hi[0])
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the entries of index %" PRId64 ", from %" PRId64 " up to %" PRId64
                       ", go outside '%s'",
                       range.lo + i, row.lo, row.hi, vs__root_name(shape->points->root));
        vs__ranges_include(&span, &row, 1);
    }
    return (vs_range){span.lo, VS_MOST(span.lo, span.hi)};
}

/* Turns each edge within the range around, and drops the others. */
static void transpose(vs_heap *heap, vs_graph *graph) {
    vs_integers starts = vs__zeros(heap, graph->size + 2);
    VS_EACH (const int64_t, source, graph->sources)
        if (vs__in_graph(graph, *source)) starts.items[*source + 2]++;
    for (int64_t i = 0; i < graph->size; i++) starts.items[i + 2] += starts.items[i + 1];
    vs_integers sources = vs__zeros(heap, VS_LAST(starts));
    for (int64_t i = 0; i < graph->size; i++)
        VS_EACH_SOURCE (source, graph, i)
            if (vs__in_graph(graph, *source)) sources.items[starts.items[*source + 1]++] = i;
    VS_DISCARD(heap, graph->starts);
    VS_DISCARD(heap, graph->sources);
    graph->starts = starts;
    graph->sources = sources;
}

vs_graph vs__graph_read(vs_call *call, vs_schedule *schedule, const vs_loop_shape *shape) {
    vs_heap *heap = call->forest->heap;
    const vs_range range = schedule->agenda.range[0], root = schedule->root->points->bounds[0];
    const bool has_rows = shape->kind == VS_SHAPE_ROWS;
    vs_graph graph = {.size = vs__length(range)};
    const vs_range span = has_rows ? read_rows(call, &graph, shape, range) : range;
    vs_bytes stored = export_span(call, shape->points, span);
    vs_integers widened = {0};
    VS_RESERVE(heap, widened, (size_t)vs__length(span));
    const int64_t *points =
        vs__widen(shape->points->type, stored.items, (size_t)vs__length(span), widened.items);

    graph.starts = vs__zeros(heap, graph.size + 1);
    VS_RESERVE(heap, graph.sources, (size_t)vs__length(span) + 1);
    for (int64_t index = range.lo; index < range.hi; index++) {
        const vs_range row =
            has_rows ? graph.rows.items[index - range.lo] : (vs_range){index, index + 1};
        for (int64_t entry = row.lo; entry < row.hi; entry++) {
            const int64_t point = points[entry - span.lo];
            if (point >= root.lo && point < root.hi) {
                if (point != index) VS_PUSH(heap, graph.sources, point - range.lo);
            } else if (point >= 0) {
                vs__refuse(call, VS_ERROR_ARGUMENT,
                           "by the field '%s', index %" PRId64 " needs %" PRId64
                           ", which is outside '%s'",
                           shape->points->name, index, point, vs__root_name(schedule->root));
            }
        }
        graph.starts.items[index - range.lo + 1] = (int64_t)graph.sources.count;
    }
    VS_DISCARD(heap, stored);
    VS_DISCARD(heap, widened);
    if (shape->reversed) transpose(heap, &graph);
    return graph;
}

/* Gathers the points of one set after another. Marks drop the repeats and join neighbours, so that
 * only the runs are left to sort. */
typedef struct collector {
    vs_geometry *geometry;
    const vs_graph *graph;
    int64_t first;     /* of the range */
    vs_integers marks; /* the last set that each index was in */
    int64_t mark;
    vs_integers marked;
    vs_ranges runs;
} collector;

static void collect_run(collector *found, vs_range run) {
    if (run.hi <= run.lo) return;
    if (found->runs.count > 0 && VS_LAST(found->runs).hi == run.lo)
        VS_LAST(found->runs).hi = run.hi;
    else
        VS_PUSH(found->geometry->heap, found->runs, run);
}

static void collect_index(collector *found, int64_t i) {
    if (!vs__in_graph(found->graph, i)) {
        collect_run(found, (vs_range){found->first + i, found->first + i + 1});
    } else if (found->marks.items[i] != found->mark) {
        found->marks.items[i] = found->mark;
        VS_PUSH(found->geometry->heap, found->marked, i);
    }
}

static bool is_marked(const collector *found, int64_t i) {
    return vs__in_graph(found->graph, i) && found->marks.items[i] == found->mark;
}

static void keep_set(collector *found, vs_sets *sets) {
    VS_EACH (const int64_t, start, found->marked) {
        if (is_marked(found, *start - 1)) continue;
        int64_t end = *start + 1;
        while (is_marked(found, end)) end++;
        collect_run(found, (vs_range){found->first + *start, found->first + end});
    }
    vs_set *set = vs__set_from_boxes(found->geometry, 1, found->runs.items, found->runs.count);
    VS_PUSH(found->geometry->heap, *sets, vs__set_retain(set));
    found->marked.count = found->runs.count = 0;
    found->mark++;
}

static void collect_sources(collector *found, int64_t i) {
    collect_index(found, i);
    VS_EACH_SOURCE (source, found->graph, i) collect_index(found, *source);
}

static void collect_entries(collector *found, int64_t i) {
    collect_run(found, found->graph->rows.items[i]);
}

static inline void collect_by_chunk(collector *found, const vs_agenda *agenda, vs_sets *sets,
                                    void (*collect)(collector *found, int64_t i)) {
    for (int64_t chunk = 0; chunk < VS_LAST(agenda->launch_starts); chunk++) {
        const vs_range runs = vs__chunk_runs(agenda, chunk);
        for (const vs_range *run = vs__agenda_run(agenda, runs.lo);
             run < vs__agenda_run(agenda, runs.hi); run++)
            for (int64_t index = run->lo; index < run->hi; index++)
                collect(found, index - found->first);
        keep_set(found, sets);
    }
}

/* A loop of one chunk has every index, so only the sources outside its range are left to find. */
static void collect_whole_loop(collector *found, vs_sets *sets) {
    collect_run(found, (vs_range){found->first, found->first + found->graph->size});
    VS_EACH (const int64_t, source, found->graph->sources)
        if (!vs__in_graph(found->graph, *source)) collect_index(found, *source);
    keep_set(found, sets);
}

void vs__graph_finish(vs_schedule *schedule, vs_graph *graph) {
    vs_heap *heap = schedule->forest->heap;
    collector found = {.geometry = &schedule->forest->geometry,
                       .graph = graph,
                       .first = schedule->agenda.range[0].lo,
                       .marks = vs__zeros(heap, graph->size),
                       .mark = 1};
    if (VS_LAST(schedule->agenda.launch_starts) == 1)
        collect_whole_loop(&found, &schedule->sources);
    else
        collect_by_chunk(&found, &schedule->agenda, &schedule->sources, collect_sources);
    if (graph->rows.items)
        collect_by_chunk(&found, &schedule->agenda, &schedule->entries, collect_entries);
    VS_DISCARD(heap, found.marks);
    VS_DISCARD(heap, found.marked);
    VS_DISCARD(heap, found.runs);
    VS_DISCARD(heap, graph->starts);
    VS_DISCARD(heap, graph->sources);
    VS_DISCARD(heap, graph->rows);
}
