/* Steps that wait. */
#include <stdio.h>
#include <string.h>

#include "order.h"
#include "steps.h"
#include "tasks.h"

void step_wait(world *world, dice *dice) {
    (void)dice;
    say(world, "wait\n");
    bool sticky = world->ended;
    blocked(world, "wait", vs_wait(world->runtime), world->first_failure != 0);
    char earliest[32];
    snprintf(earliest, sizeof earliest, "planned failure #%d.", world->first_failure);
    const char *message = vs_error_message(world->runtime);
    if (world->first_failure != 0 && !sticky && strstr(message, earliest) == NULL)
        mismatch(world, "wait should report '%s', not: %s", earliest, message);
}

void step_wait_for(world *world, dice *dice) {
    const field *field = choose_field(world, dice, NULL);
    const region *region = field != NULL ? choose_region(world, dice, field->entry.space) : NULL;
    if (region == NULL) return;
    say(world, "wait for %s, %s\n", field->entry.name, region->entry.name);
    order_wait(world->order, field, &region->points);
    blocked(world, "wait_for", vs_wait_for(field->handle, region->handle),
            any_spoilt(field, &region->points));
}

void wait_for_future(world *world, const future *future) {
    uint8_t value[LARGEST_ELEMENT];
    size_t size = future->element->size;
    say(world, "wait for %s\n", future->entry.name);
    if (blocked(world, "future_wait", vs_future_wait(future->handle, value, size),
                future->spoilt) &&
        memcmp(value, future->value, size) != 0)
        mismatch(world, "%s has the wrong value", future->entry.name);
}

void step_future_wait(world *world, dice *dice) {
    int index = world->futures.count - 1 - roll_below(dice, 2);
    if (index >= 0) wait_for_future(world, (const future *)world->futures.entries[index]);
}
