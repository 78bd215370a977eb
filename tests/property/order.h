/* The order that the model asks of a program's tasks, and its comparison with the library's.
 *
 * The oracle builds two graphs. One says which pairs must be ordered: those that interfere, and
 * those that a future links. The other says which may be: it also has a node for each fold, and for
 * each call that touches data with tasks of the library's own. */
#ifndef PROPERTY_ORDER_H
#define PROPERTY_ORDER_H

#include "tasks.h"

typedef struct order order;

/* Which tasks precede which, directly or not: bit a of row b says that a precedes b. */
typedef struct closure {
    int tasks;
    size_t words; /* in a row */
    uint64_t *rows;
} closure;

order *order_create(world *world, int fold_limit);
struct history *order_histories(const space *space);

/* Numbers a launch's tasks in `node` and adds them to both graphs. */
void order_launch(order *order, launch *launch);
int order_task_count(const order *order);

/* A call that reads or changes these points (if any), and more points of the same call. */
void order_call(order *order, const field *field, const set *points);
void order_also(order *order, const field *field, const set *points);

/* A call that may fold these points, or may not. */
void order_wait(order *order, const field *field, const set *points);

/* After the run: no task started before one that it must follow had ended. */
void order_check_times(const order *order);

/* The library's order lies between the two graphs, and equals `earlier` unless that is NULL. */
void order_check(const order *order, const closure *observed, const closure *earlier);

closure closure_create(int tasks, int rows);
uint64_t *closure_row(const closure *closure, int row);
void closure_inherit(const closure *closure, int row, int from_row, int from_task);

#endif
