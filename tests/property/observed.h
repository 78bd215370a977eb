/* The graph that the library really builds, as its observer reports it. */
#ifndef PROPERTY_OBSERVED_H
#define PROPERTY_OBSERVED_H

#include "order.h"

typedef struct observed observed;

observed *observe(world *world);

/* Brackets a launch of the program's, to tell its tasks from those of the library's own calls. */
void observe_launch(observed *observed, const launch *launch);

/* After the run. If `first` is empty it gets this run's order, which the caller frees. */
void check_observed(world *world, closure *first);

#endif
