/* The levels of an inspected shape.
 *
 * A level of single indices is scattered over memory, which can cost more than running in parallel
 * gains. So consecutive indices are grouped into blocks that run in order, and it is the blocks
 * that get levels. Several block sizes are tried, and an estimate of the time picks one. */
#include "wavefront/graph.h"

#include <inttypes.h>

enum {
    TASK_WORK = 4096,
    SIZE_STEP_BITS = 2,  /* each block size is four times the last */
    JUMPS_A_GRAIN = 128, /* starting this many runs takes as long as a grain of indices */
    BARRIERS_A_GRAIN = 2,
};

/* Smaller blocks suit more workers, so they win if they are all but as fast. */
static const double as_fast = 1.02;

typedef struct blocks {
    vs_integers starts;   /* of each block, and the end of the last */
    vs_integers levels;   /* of each block */
    vs_integers order;    /* the blocks, level by level */
    vs_integers by_level; /* where each level starts in that order, and the end of the last */
} blocks;

static void discard(vs_heap *heap, blocks *cut) {
    VS_DISCARD(heap, cut->starts);
    VS_DISCARD(heap, cut->levels);
    VS_DISCARD(heap, cut->order);
    VS_DISCARD(heap, cut->by_level);
}

static int64_t level_count(const blocks *cut) { return (int64_t)cut->by_level.count - 1; }

static vs_range block_at(const blocks *cut, int64_t place) {
    const int64_t *start = cut->starts.items + cut->order.items[place];
    return (vs_range){start[0], start[1]};
}

static vs_range level_places(const blocks *cut, int64_t level) {
    return (vs_range){cut->by_level.items[level], cut->by_level.items[level + 1]};
}

static int64_t level_size(const blocks *cut, vs_range places) {
    int64_t size = 0;
    for (int64_t place = places.lo; place < places.hi; place++)
        size += vs__length(block_at(cut, place));
    return size;
}

static void sort_by_level(vs_heap *heap, blocks *cut) {
    int64_t count = 0;
    VS_EACH (const int64_t, level, cut->levels) count = VS_MOST(count, *level + 1);
    cut->by_level = vs__zeros(heap, count + 2);
    cut->order = vs__zeros(heap, (int64_t)cut->levels.count);
    int64_t *next = cut->by_level.items + 1;
    VS_EACH (const int64_t, level, cut->levels) next[*level + 1]++;
    for (int64_t level = 0; level < count; level++) next[level + 1] += next[level];
    for (size_t block = 0; block < cut->levels.count; block++)
        cut->order.items[next[cut->levels.items[block]]++] = (int64_t)block;
    cut->by_level.count--;
}

/* ---- When every source comes before its index ---- */

typedef struct level_total {
    int64_t size, blocks;
} level_total;

/* One block size being tried. Only the chosen one's blocks are kept, in a second pass. */
typedef struct attempt {
    const vs_agenda *agenda;
    const vs_graph *graph;
    int64_t *level_of; /* each index in a closed block */
    VS_VECTOR(level_total) totals;
    int64_t blocks, jumps; /* a jump is a block that does not run straight after the one before */
} attempt;

static inline void close_block(attempt *self, vs_range block, int64_t level, blocks *kept) {
    vs_heap *heap = self->agenda->geometry->heap;
    const bool is_new = level == (int64_t)self->totals.count;
    if (is_new) VS_PUSH(heap, self->totals, (level_total){0});
    self->totals.items[level].size += vs__length(block);
    self->totals.items[level].blocks++;
    self->jumps += block.lo > 0 && level != self->level_of[block.lo - 1] + is_new;
    for (int64_t i = block.lo; i < block.hi; i++) self->level_of[i] = level;
    if (kept) {
        kept->levels.items[self->blocks] = level;
        kept->starts.items[self->blocks + 1] = block.hi;
    }
    self->blocks++;
}

/* A block ends when it is full, or at an index that could start sooner by itself. In a grid that is
 * the first row of a plane, so the blocks of all planes line up. False if it gave up, at too many
 * jumps. */
static bool cut_blocks(attempt *self, int64_t most, int64_t most_jumps, blocks *kept) {
    const vs_graph *graph = self->graph;
    const int64_t *level_of = self->level_of;
    self->totals.count = 0;
    self->blocks = self->jumps = 0;
    int64_t start = 0, level = 0;
    for (int64_t i = 0; i < graph->size; i++) {
        int64_t earliest = 0; /* going by the closed blocks */
        bool needs_open = false;
        VS_EACH_SOURCE (source, graph, i) {
            if (*source >= start)
                needs_open |= *source < i;
            else if (*source >= 0)
                earliest = VS_MOST(earliest, level_of[*source] + 1);
        }
        if (i - start == most || (!needs_open && earliest < level)) {
            close_block(self, (vs_range){start, i}, level, kept);
            if (self->jumps > most_jumps) return false;
            start = i;
            level = needs_open ? level + 1 : 0;
        }
        level = VS_MOST(level, earliest);
    }
    close_block(self, (vs_range){start, graph->size}, level, kept);
    return true;
}

/* In units of one index, or infinite if it cannot be under `limit`. It assumes two workers, the
 * fewest that must gain. */
static double estimate_time(attempt *self, int64_t most, double limit) {
    const double grain = (double)self->agenda->grain, jump = grain / JUMPS_A_GRAIN;
    const double most_jumps = (limit - (double)self->graph->size / 2) / jump;
    if (most_jumps < 0 || !cut_blocks(self, most, (int64_t)most_jumps, NULL)) return INFINITY;
    double time = (double)self->jumps * jump;
    VS_EACH (const level_total, level, self->totals) {
        if (vs__level_is_thin(self->agenda, level->size, level->blocks))
            time += (double)level->size;
        else
            time += (double)vs__portion(level->size, (level->blocks + 1) / 2, level->blocks) +
                    grain / BARRIERS_A_GRAIN;
    }
    return time;
}

/* Tries sizes from one index up to a grain. Returns no blocks if none beat the plain loop. */
static blocks choose_blocks(const vs_agenda *agenda, const vs_graph *graph) {
    vs_heap *heap = agenda->geometry->heap;
    vs_integers level_of = vs__zeros(heap, graph->size);
    attempt self = {agenda, graph, .level_of = level_of.items};
    const int64_t largest = VS_LEAST(agenda->grain, graph->size);
    int shift = 0;
    while ((largest - 1) >> shift > 0) shift += SIZE_STEP_BITS;

    int64_t best_size = 0, best_count = 0;
    for (double limit = (double)graph->size * as_fast; shift >= 0; shift -= SIZE_STEP_BITS) {
        const int64_t most = ((largest - 1) >> shift) + 1;
        const double time = estimate_time(&self, most, limit);
        if (time > limit) continue;
        best_size = most;
        best_count = self.blocks;
        limit = time / as_fast;
        if (self.jumps == 0) break; /* larger blocks would only be less parallel */
    }
    blocks best = {0};
    if (best_size > 0) {
        best.starts = vs__zeros(heap, best_count + 1);
        best.levels = vs__zeros(heap, best_count);
        cut_blocks(&self, best_size, INT64_MAX, &best);
    }
    VS_DISCARD(heap, self.totals);
    VS_DISCARD(heap, level_of);
    if (best_size > 0) sort_by_level(heap, &best);
    return best;
}

/* ---- When some come after it, and so no block of several can run in order ---- */

enum { UNSEEN = -1, ON_PATH = -2 };

typedef struct step {
    int64_t index, next_source, level;
} step;

typedef VS_VECTOR(step) path;

static _Noreturn void refuse_cycle(vs_call *call, const vs_agenda *agenda, path path, int64_t met) {
    int64_t lowest = met, length = 1;
    for (const step *on = &VS_LAST(path); on->index != met; on--, length++)
        lowest = VS_LEAST(lowest, on->index);
    vs__refuse(call, VS_ERROR_ARGUMENT,
               "the shape gives no levels: index %" PRId64 " is on a cycle of %" PRId64
               " that need each other",
               agenda->range[0].lo + lowest, length);
}

static void descend(vs_heap *heap, path *path, const vs_graph *graph, int64_t *level_of,
                    int64_t i) {
    level_of[i] = ON_PATH;
    VS_PUSH(heap, *path, (step){i, graph->starts.items[i], 0});
}

/* A depth-first search, with a stack of its own because a chain may be as long as the range. */
static blocks single_indices(vs_call *call, const vs_agenda *agenda, const vs_graph *graph) {
    vs_heap *heap = call->forest->heap;
    blocks cut = {.starts = vs__zeros(heap, graph->size + 1),
                  .levels = vs__zeros(heap, graph->size)};
    int64_t *level_of = cut.levels.items;
    for (int64_t i = 0; i < graph->size; i++) {
        level_of[i] = UNSEEN;
        cut.starts.items[i + 1] = i + 1;
    }
    path path = {0};
    for (int64_t i = 0; i < graph->size; i++) {
        if (level_of[i] == UNSEEN) descend(heap, &path, graph, level_of, i);
        while (path.count > 0) {
            step *top = &VS_LAST(path);
            if (top->next_source == graph->starts.items[top->index + 1]) {
                level_of[top->index] = top->level;
                path.count--;
                continue;
            }
            const int64_t source = graph->sources.items[top->next_source];
            const bool inside = vs__in_graph(graph, source);
            if (inside && level_of[source] == ON_PATH) refuse_cycle(call, agenda, path, source);
            if (inside && level_of[source] == UNSEEN) {
                descend(heap, &path, graph, level_of, source);
                continue;
            }
            if (inside) top->level = VS_MOST(top->level, level_of[source] + 1);
            top->next_source++;
        }
    }
    VS_DISCARD(heap, path);
    sort_by_level(heap, &cut);
    return cut;
}

static bool points_forward(const vs_graph *graph) {
    for (int64_t i = 0; i < graph->size; i++)
        VS_EACH_SOURCE (source, graph, i)
            if (*source > i && *source < graph->size) return true;
    return false;
}

/* ---- Either way ---- */

/* Chunks are few because they may be scattered, and then each meets all earlier ones in the
 * analysis. */
static void add_level(vs_agenda *agenda, const blocks *cut, vs_range places) {
    const int64_t first = agenda->range[0].lo;
    vs__level_begin(agenda, level_size(cut, places), vs__length(places), vs__few_chunks(agenda));
    for (int64_t place = places.lo; place < places.hi; place++) {
        const vs_range block = block_at(cut, place);
        vs__block_begin(agenda, vs__length(block));
        vs__agenda_add_run(agenda, &(vs_range){first + block.lo, first + block.hi});
    }
}

void vs__graph_levels(vs_call *call, vs_agenda *agenda, const vs_graph *graph, int64_t grain) {
    const int64_t sources = ((int64_t)graph->sources.count + graph->size / 2) / graph->size;
    vs__agenda_set_grain(agenda, grain, 1 + sources, TASK_WORK);
    blocks cut =
        points_forward(graph) ? single_indices(call, agenda, graph) : choose_blocks(agenda, graph);
    if (cut.order.count == 0) vs__agenda_as_one(agenda, 1);
    for (int64_t level = 0; level < level_count(&cut); level++)
        add_level(agenda, &cut, level_places(&cut, level));
    discard(call->forest->heap, &cut);
}
