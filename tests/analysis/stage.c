#include "stage.h"

void stage_open(stage *self, int algorithm, vs_box bounds) {
    *self = (stage){.next_id = 1};
    self->forest = (vs_forest){.heap = &self->heap, .geometry.heap = &self->heap, .ranks = 2};
    self->root = vs__root_create(&self->forest, "root", bounds);
    self->analysis = vs__analysis_create(algorithm, self->root, &self->horizon);
}

void stage_close(stage *self) {
    vs_geometry *geometry = &self->forest.geometry;
    stage_verify(self);
    self->analysis->algorithm->destroy(self->analysis);
    vs__region_release(self->root);
    /* A remembered result may outlast one collection. */
    for (int round = 0; round < 2; round++) vs__geometry_collect(geometry);
    assert_int_equal(geometry->sets.count, 0);
    VS_DISCARD(&self->heap, geometry->sets);
    VS_DISCARD(&self->heap, geometry->results);
    VS_DISCARD(&self->heap, self->ids);
    assert_int_equal(self->heap.bytes, 0);
    vs__heap_clear(&self->heap);
}

vs_set *stage_box(stage *self, vs_box box) {
    vs_geometry *geometry = &self->forest.geometry;
    return vs__set_intersect(geometry, self->root->points, vs__set_box(geometry, box));
}

vs_partition *stage_equal(vs_region *parent, int64_t pieces) {
    return vs__partition_create(parent, VS_EQUAL, pieces);
}

vs_partition *stage_tiles(vs_region *parent, int64_t along_first, int64_t along_others) {
    vs_partition *tiles = vs__partition_create(parent, VS_TILES, 1);
    for (int axis = 0; axis < parent->dims; axis++)
        tiles->count *= tiles->tiles[axis] = axis == 0 ? along_first : along_others;
    return tiles;
}

vs_partition *stage_grown(vs_partition *source, int64_t radius) {
    vs_partition *grown = vs__partition_create(source->parent, VS_GROWN, source->count);
    grown->source = vs__partition_retain(source);
    grown->radius = radius;
    return grown;
}

void stage_use(stage *self, vs_region *region, int mode) {
    const vs_algorithm *algorithm = self->analysis->algorithm;
    vs_area area = {region, region->points};
    self->ids.count = 0;
    algorithm->interfering(self->analysis, area, mode, &self->ids);
    self->ids.count = vs__sort_unique(self->ids.items, self->ids.count);
    algorithm->commit(self->analysis, area, &(vs_entry){.id = self->next_id++, .mode = mode});
    if (vs__collection_due(&self->forest.geometry)) vs__geometry_collect(&self->forest.geometry);
}

void stage_use_box(stage *self, vs_box box, int mode) {
    vs_region *region = vs__subregion_create(self->root, stage_box(self, box));
    stage_use(self, region, mode);
    vs__region_release(region);
}

void stage_use_pieces(stage *self, vs_partition *partition, int mode) {
    for (int64_t piece = 0; piece < partition->count; piece++)
        stage_use(self, vs__piece(partition, piece), mode);
}

size_t stage_size(const stage *self) { return self->analysis->algorithm->size(self->analysis); }

void stage_verify(stage *self) {
    const char *fault = self->analysis->algorithm->verify(self->analysis);
    if (fault) fail_msg("%s", fault);
}
