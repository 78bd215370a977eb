#include "report/reasons.h"

#include <inttypes.h>
#include <stdio.h>

int64_t vs__waited_for(const vs_recording *recording, size_t step) {
    const vs_noted_step *steps = recording->steps.items;
    int64_t last = -1;
    for (size_t i = vs__first_predecessor(recording, step); i < steps[step].predecessors_end; i++) {
        uint64_t index = recording->predecessors.items[i];
        if (last < 0 || steps[index].finish > steps[last].finish) last = (int64_t)index;
    }
    return last;
}

vs_reason vs__reason(const vs_recording *recording, size_t earlier, size_t later) {
    const vs_noted_step *steps = recording->steps.items;
    for (size_t i = steps[later - 1].touches_end; i < steps[later].touches_end; i++)
        for (size_t j = earlier ? steps[earlier - 1].touches_end : 0;
             j < steps[earlier].touches_end; j++) {
            const vs_noted_touch *now = &recording->touches.items[i],
                                 *before = &recording->touches.items[j];
            if (now->field != before->field || !vs__modes_interfere(now->mode, before->mode))
                continue;
            vs_set *shared =
                vs__set_intersect(&recording->exec->forest->geometry, now->points, before->points);
            if (shared) return (vs_reason){now->field, shared, before->mode, now->mode};
        }
    return (vs_reason){0};
}

void vs__reason_text(vs_reason reason, char *text, size_t size) {
    static const char *const doing[] = {"writes", "reads", "reduces into"};
    static const char *const done[] = {"wrote", "read", "reduced into"};
    if (!reason.field) {
        snprintf(text, size, "needs that step's result");
        return;
    }
    vs_box bounds = vs__set_bounds(reason.points, reason.points->dims);
    for (int axis = 0; axis < bounds.dims; axis++) bounds.hi[axis]--;
    char where[256];
    if (reason.points->volume == 1)
        snprintf(where, sizeof where, "point %s", vs__point_text(bounds.lo, bounds.dims).text);
    else
        snprintf(where, sizeof where, "%" PRId64 " points, %s %s %s %s,", reason.points->volume,
                 reason.points->count == 1 ? "from" : "between",
                 vs__point_text(bounds.lo, bounds.dims).text,
                 reason.points->count == 1 ? "to" : "and",
                 vs__point_text(bounds.hi, bounds.dims).text);
    snprintf(text, size, "%s %s of field '%s', which that step %s",
             doing[VS_LEAST(reason.later_mode + 1, 2)], where, reason.field->name,
             done[VS_LEAST(reason.earlier_mode + 1, 2)]);
}
