/* The steps that programs are made of. Each one makes its choices with the dice, calls the library
 * and does the same to the oracle. A step that finds nothing to work on does nothing. */
#ifndef PROPERTY_STEPS_H
#define PROPERTY_STEPS_H

#include "world.h"

/* regions.c */
void step_root(world *world, dice *dice);
void step_region(world *world, dice *dice);
void step_field(world *world, dice *dice);
void step_destroy(world *world, dice *dice);
field *make_field(world *world, const space *space, const element *element);
region *make_box_region(world *world, region *parent, vs_box box);
void check_region(world *world, const region *region);
void destroy_region(world *world, region *region);
void destroy_field(world *world, field *field);
void destroy_partition(world *world, partition *partition);
void destroy_future(world *world, future *future);

/* partitions.c */
void step_partition(world *world, dice *dice);
void step_equal_partition(world *world, dice *dice);
void step_place(world *world, dice *dice);
int roll_pieces(world *world, dice *dice);
partition *begin_partition(world *world, const space *space, const set *parent, int pieces);
void inherit_places(partition *made, const partition *source);
void finish_partition(world *world, dice *dice, partition *made, vs_partition *handle);
vs_partition *list_points(region *parent, const partition *made);

/* derived.c */
void step_by_colour(world *world, dice *dice);
void step_image(world *world, dice *dice);
void step_preimage(world *world, dice *dice);
void step_regroup(world *world, dice *dice);

/* launches.c */
void step_single_launch(world *world, dice *dice);
void step_index_launch(world *world, dice *dice);
void step_sweep(world *world, dice *dice);
void step_slide(world *world, dice *dice);

/* data.c */
void step_fill(world *world, dice *dice);
void step_copy(world *world, dice *dice);
void step_access(world *world, dice *dice);
void step_import(world *world, dice *dice);
void step_export(world *world, dice *dice);
void step_evict(world *world, dice *dice);
void export_unspoilt(world *world, field *field);

/* waits.c */
void step_wait(world *world, dice *dice);
void step_wait_for(world *world, dice *dice);
void step_future_wait(world *world, dice *dice);
void wait_for_future(world *world, const future *future);

#endif
