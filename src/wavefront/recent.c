/* The last few schedules that vs_wavefront made. A time loop then launches on the same partitions
 * at every step, which is what lets the launches be replayed. */
#include "wavefront/schedule.h"

#include "launch/runtime.h"

enum { KEPT = 8, MOST_RUNS_KEPT = 1 << 14 };

typedef struct vs_recent_schedules {
    vs_schedule *kept[KEPT];
    int64_t grains[KEPT]; /* that were asked for */
    int oldest;
} vs_recent_schedules;

static bool is_for(const vs_schedule *schedule, const vs_region *root, vs_box range,
                   const vs_loop_shape *shape) {
    const size_t numbers = (size_t)shape->count * (size_t)range.dims;
    if (schedule->root != root || schedule->kind != shape->kind ||
        schedule->reversed != shape->reversed ||
        schedule->numbers.count != numbers * (shape->kind == VS_SHAPE_STENCIL ? 2 : 1))
        return false;
    for (int axis = 0; axis < range.dims; axis++)
        if (schedule->agenda.range[axis].lo != range.lo[axis] ||
            schedule->agenda.range[axis].hi != range.hi[axis])
            return false;
    return numbers == 0 ||
           !memcmp(schedule->numbers.items, vs__shape_numbers(shape), numbers * sizeof(int64_t));
}

static void keep(vs_recent_schedules *recent, vs_schedule *schedule, int64_t grain) {
    if (recent->kept[recent->oldest]) vs__schedule_release(recent->kept[recent->oldest]);
    recent->kept[recent->oldest] = vs__schedule_retain(schedule);
    recent->grains[recent->oldest] = grain;
    recent->oldest = (recent->oldest + 1) % KEPT;
}

vs_schedule *vs__schedule_recall(vs_call *call, vs_region *root, vs_box range,
                                 const vs_loop_shape *shape) {
    if (vs__is_inspected(shape->kind)) return vs__schedule_create(call, root, range, shape);
    if (!call->runtime->schedules)
        call->runtime->schedules = VS_NEW(call->forest->heap, vs_recent_schedules);
    vs_recent_schedules *recent = call->runtime->schedules;
    for (int k = 0; k < KEPT && recent->kept[k]; k++)
        if (recent->grains[k] == shape->grain && is_for(recent->kept[k], root, range, shape))
            return vs__schedule_retain(recent->kept[k]);
    vs_schedule *schedule = vs__schedule_create(call, root, range, shape);
    if (schedule->agenda.runs.count <= MOST_RUNS_KEPT) keep(recent, schedule, shape->grain);
    return schedule;
}
