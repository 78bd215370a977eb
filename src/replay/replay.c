#include "replay/replay.h"

#include "exec/brief.h"

enum { MOST_ROUNDS = 4, MOST_STEPS = 1 << 21, MOST_EDGES = 1 << 24 };

static vs_heap *heap_of(const vs_replay *replay) { return replay->exec->forest->heap; }

static void enter(vs_replay *replay, vs_replay_state state) {
    replay->state = state;
    replay->round = replay->at = replay->offset = 0;
    if (state == VS_WATCHING) vs__trace_clear(heap_of(replay), &replay->trace);
}

static void give_up(vs_replay *replay) {
    vs__guesser_learn(&replay->guesser, replay->period, false);
    enter(replay, VS_WATCHING);
}

/* The first step's id in one of the replay's periods. */
static uint64_t first_id(const vs_replay *replay, uint64_t round) {
    return replay->trace.first + (round + 1) * vs__trace_steps(&replay->trace);
}

static size_t launches_in(const vs_replay *replay, uint64_t round) {
    return round < replay->round ? replay->period : replay->at;
}

static void catch_up_dependences(vs_replay *replay) {
    uint64_t steps = vs__trace_steps(&replay->trace), horizon = replay->dependences->horizon;
    if (steps == 0) return;
    uint64_t round = horizon > first_id(replay, 0) ? (horizon - first_id(replay, 0)) / steps : 0;
    for (; round <= replay->round; round++) {
        uint64_t first = first_id(replay, round);
        for (size_t i = 0; i < launches_in(replay, round); i++) {
            vs__dependences_record(replay->dependences, replay->trace.plans.items[i], first);
            first += replay->trace.plans.items[i]->steps.count;
        }
    }
}

/* One period brings the histories up to date. But a buffer from before the loop must also come to
 * look as old as it does to a rank that did not replay, so each clock has to pass the fold limit.
 */
static uint64_t rounds_to_redo(const vs_replay *replay) {
    uint64_t least_tick = (uint64_t)replay->coherence->settings->fold_limit, limit = least_tick;
    VS_EACH (vs_plan *const, plan, replay->trace.plans)
        if ((*plan)->shape->buffer_count)
            least_tick =
                VS_LEAST(least_tick, vs__coherence_tick(replay->coherence, (*plan)->shape));
    return VS_LEAST(replay->round, (limit + least_tick - 1) / least_tick);
}

static void catch_up_coherence(vs_replay *replay) {
    for (uint64_t round = replay->round - rounds_to_redo(replay); round <= replay->round; round++)
        for (size_t i = 0; i < launches_in(replay, round); i++)
            vs__coherence_plan(replay->coherence, replay->trace.plans.items[i]->shape,
                               replay->first_launch + round * replay->period + i);
}

void vs__replay_stop(vs_replay *replay) {
    if (replay->state == VS_REPLAYING && (replay->round || replay->at)) {
        vs__replay_set_horizon(replay);
        catch_up_dependences(replay);
        catch_up_coherence(replay);
        /* Steps already started are wired to nodes of this period and the next. */
        uint64_t steps = vs__trace_steps(&replay->trace);
        vs__window_skip(&replay->exec->sched.window,
                        (replay->at ? 2 * steps : steps) - replay->offset);
    }
    enter(replay, VS_WATCHING);
}

static const vs_edges *edges_below(vs_replay *replay, uint64_t below) {
    vs__trace_edges(heap_of(replay), &replay->trace, replay->offset,
                    replay->trace.plans.items[replay->at]->steps.count,
                    first_id(replay, replay->round), below, &replay->edges);
    return &replay->edges;
}

const vs_edges *vs__replay_all_edges(vs_replay *replay) { return edges_below(replay, UINT64_MAX); }

static bool advance(vs_replay *replay, const vs_plan *plan) {
    replay->offset += plan->steps.count;
    if (++replay->at < replay->period) return false;
    replay->at = replay->offset = 0;
    replay->round++;
    return true;
}

vs_future *vs__replay_submit(vs_replay *replay, uint64_t launch, const vs_values *values) {
    vs_window *window = &replay->exec->sched.window;
    vs_plan *plan = replay->trace.plans.items[replay->at];
    if (replay->at == 0)
        vs__window_prepare(heap_of(replay), window, 2 * vs__trace_steps(&replay->trace));
    vs__guesser_note(heap_of(replay), &replay->guesser, plan);
    vs__guesser_charge(&replay->guesser, plan, true);
    vs_future *future = NULL;
    if (vs__exec_can_run_now(replay->exec, plan, values)) {
        vs__exec_run_now(replay->exec, plan, launch, values, true);
    } else {
        const vs_edges *edges = NULL;
        if (replay->round == 0 || replay->trace.ancient > window->oldest)
            edges = edges_below(replay, replay->round == 0 ? replay->trace.first : 0);
        future = vs__exec_submit(replay->exec, plan, launch, values, edges,
                                 replay->round ? VS_WIRED : VS_WIRED_WITHIN);
    }
    advance(replay, plan);
    return future;
}

void vs__replay_consider(vs_replay *replay, const vs_shape *shape) {
    if (replay->state == VS_REPLAYING) vs__replay_stop(replay);
    /* Just after an interruption the history is no guide, since it has the interruption in it. */
    bool resuming = replay->resumed && replay->round == 0;
    if (replay->state == VS_RECORDING && !resuming &&
        !vs__guesser_expects(&replay->guesser, replay->period, shape))
        give_up(replay);
    if (replay->state != VS_WATCHING) return;
    replay->period = vs__guesser_guess(heap_of(replay), &replay->guesser, shape, &replay->resumed);
    if (!replay->period) return;
    enter(replay, VS_RECORDING);
    replay->trace.first = replay->kept_from = replay->exec->sched.window.next;
}

static void keep_plan(vs_replay *replay, vs_plan *plan, uint64_t first) {
    vs_heap *heap = heap_of(replay);
    vs_trace *trace = &replay->trace;
    const vs_edges *edges = &replay->dependences->edges;
    if (replay->at == 0) {
        replay->alike = replay->round > 0;
        replay->kept_from = trace->first;
        trace->first = first;
        trace->edges.ids.count = trace->edges.ends.count = 0;
    }
    plan->references++;
    if (replay->round == 0) {
        VS_PUSH(heap, trace->plans, plan);
        return;
    }
    replay->alike &= vs__plans_equal(trace->plans.items[replay->at], plan);
    vs__plan_release(heap, trace->plans.items[replay->at]);
    trace->plans.items[replay->at] = plan;
    VS_EACH (const uint64_t, end, edges->ends)
        VS_PUSH(heap, trace->edges.ends, trace->edges.ids.count + *end);
    VS_EACH (const uint64_t, id, edges->ids) VS_PUSH(heap, trace->edges.ids, *id);
}

static bool buffers_keep_pace(const vs_replay *replay) {
    uint64_t balance = 0;
    VS_EACH (vs_plan *const, plan, replay->trace.plans) {
        if ((*plan)->reach > replay->period) return false;
        balance += (*plan)->balance;
    }
    return balance == 0;
}

void vs__replay_record(vs_replay *replay, vs_plan *plan, uint64_t launch, uint64_t first) {
    vs__guesser_note(heap_of(replay), &replay->guesser, plan);
    vs__guesser_charge(&replay->guesser, plan, false);
    if (replay->state != VS_RECORDING) return;
    keep_plan(replay, plan, first);
    if (replay->offset + plan->steps.count > MOST_STEPS ||
        replay->trace.edges.ids.count > MOST_EDGES) {
        give_up(replay);
        return;
    }
    if (!advance(replay, plan)) return;
    if (replay->alike && buffers_keep_pace(replay)) {
        vs__trace_wire(heap_of(replay), &replay->trace);
        vs__guesser_learn(&replay->guesser, replay->period, true);
        enter(replay, VS_REPLAYING);
        replay->first_launch = launch + 1;
    } else if (replay->round == MOST_ROUNDS) {
        give_up(replay);
    }
}
