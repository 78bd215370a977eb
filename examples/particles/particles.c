#include "particles/particles.h"

#include "common/example.h"

#include <stdlib.h>

static int make(vs_task *task) {
    periodic_box box = *VS_ARGS_OF(periodic_box, task);
    position *at = VS_DATA(position, task, 0);
    momentum *moving = VS_DATA(momentum, task, 1);
    int64_t *id = VS_DATA(int64_t, task, 2);
    VS_FOR_POINTS (p, task, 0) make_particle(box, id[p] = p, &at[p], &moving[p]);
    return 0;
}

static int find_cells(vs_task *task) {
    periodic_box box = *VS_ARGS_OF(periodic_box, task);
    int64_t *cell = VS_DATA(int64_t, task, 0);
    const position *at = VS_DATA(const position, task, 1);
    VS_FOR_POINTS (p, task, 0) cell[p] = cell_of(box, at[p]);
    return 0;
}

static int push(vs_task *task) {
    periodic_box box = *VS_ARGS_OF(periodic_box, task);
    momentum *moving = VS_DATA(momentum, task, 0);
    const position *at = VS_DATA(const position, task, 1);
    vs_runs nearby = vs_task_runs(task, 1);
    VS_FOR_POINTS (p, task, 0) {
        for (const vs_range *run = nearby.next; run < nearby.end; run++)
            push_particle(box, at[p], &moving[p], at, *run);
    }
    return 0;
}

static int move(vs_task *task) {
    periodic_box box = *VS_ARGS_OF(periodic_box, task);
    position *at = VS_DATA(position, task, 0);
    const momentum *moving = VS_DATA(const momentum, task, 1);
    VS_FOR_POINTS (p, task, 0) move_particle(box, &at[p], moving[p]);
    return 0;
}

particles particles_create(vs_runtime *runtime, periodic_box box, int64_t count) {
    vs_region *root = vs_region_create(runtime, "particles", vs_box1(0, count));
    particles gas = {.runtime = runtime, .box = box, .count = count};
    gas.id = vs_field_create(root, "id", VS_INT64);
    gas.position = vs_field_create_sized(root, "position", sizeof(position), _Alignof(position));
    gas.momentum = vs_field_create_sized(root, "momentum", sizeof(momentum), _Alignof(momentum));
    gas.cell = vs_field_create(root, "cell", VS_INT64);
    gas.cells = vs_partition_equal(root, box.cells[0] * box.cells[1]);
    VS_LAUNCH(runtime, make, vs_write(gas.position, gas.cells), vs_write(gas.momentum, gas.cells),
              vs_write(gas.id, gas.cells), VS_ARGS(box));
    return gas;
}

/* Piece i is the source's piece for the cell that is `offset` from cell i along an axis. */
static vs_partition *shifted(periodic_box box, vs_partition *source, int axis, int64_t offset) {
    int64_t count = box.cells[0] * box.cells[1];
    int64_t *picks = example_allocate(count, sizeof *picks);
    for (int64_t cell = 0; cell < count; cell++) {
        int64_t place[2] = {cell / box.cells[1], cell % box.cells[1]};
        place[axis] = (place[axis] + offset + box.cells[axis]) % box.cells[axis];
        picks[cell] = place[0] * box.cells[1] + place[1];
    }
    vs_partition *result = vs_partition_pick(source, picks, count);
    free(picks);
    return result;
}

/* Each piece with the ones on either side of it along an axis. */
static vs_partition *widened(periodic_box box, vs_partition *source, int axis) {
    vs_partition *before = shifted(box, source, axis, -1), *after = shifted(box, source, axis, 1);
    vs_partition *sides = vs_partition_union(before, after);
    vs_partition *result = vs_partition_union(source, sides);
    vs_partition_destroy(before);
    vs_partition_destroy(after);
    vs_partition_destroy(sides);
    return result;
}

static void regroup(particles *gas) {
    vs_partition *old = gas->cells;
    VS_LAUNCH(gas->runtime, find_cells, vs_write(gas->cell, old), vs_read(gas->position, old),
              VS_ARGS(gas->box));
    vs_field *fields[] = {gas->id, gas->position, gas->momentum};
    gas->cells = vs_regroup(old, gas->cell, vs_partition_pieces(old), fields, 3, NULL);
    vs_partition_destroy(old);

    vs_partition *rows = widened(gas->box, gas->cells, 1);
    vs_partition_destroy(gas->nearby);
    gas->nearby = widened(gas->box, rows, 0);
    vs_partition_destroy(rows);
}

void particles_step(particles *gas, int64_t step) {
    if (step % REGROUP_EVERY == 0) regroup(gas);
    VS_LAUNCH(gas->runtime, push, vs_read_write(gas->momentum, gas->cells),
              vs_read(gas->position, gas->nearby), VS_ARGS(gas->box));
    VS_LAUNCH(gas->runtime, move, vs_read_write(gas->position, gas->cells),
              vs_read(gas->momentum, gas->cells), VS_ARGS(gas->box));
}
