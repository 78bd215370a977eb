/* Dividing a set ahead of need, where each small use of it would otherwise pay for all of it. */
#include "analysis/raycast.h"

enum { PIECES_PER_LAYER = 32, BOXES_PER_PIECE = 2 };

static bool halve(vs_rays *self, vs_eqset *set, const vs_set *part) {
    vs_geometry *geometry = &self->sets.forest->geometry;
    vs_set *below = vs__lower_half(geometry, set->points, part);
    if (!below) return false;
    vs_set *above = vs__set_subtract(geometry, set->points, below);
    vs__cells_file_beside(geometry->heap, vs__eqset_create(&self->sets, below, set), set);
    vs__cells_file_beside(geometry->heap, vs__eqset_create(&self->sets, above, set), set);
    vs__rays_shrink(self, set, NULL);
    return true;
}

/* The sets that one was cut into, by piece number and by the id of their points. */
typedef struct dealt_parts {
    vs_map by_piece, by_points;
} dealt_parts;

/* Gives each layer to the parts that it meets. One that is itself a part meets no other. */
static void deal_layers(vs_rays *self, const vs_eqset *set, vs_partition *partition,
                        const dealt_parts *parts) {
    vs_scene scene = vs__scene(&self->sets.analysis);
    vs_integers pieces = {0};
    for (uint32_t i = 0; i < set->history.count; i++) {
        const vs_layer *layer = set->history.layers + i;
        if (layer->count == 0) continue;
        vs_set *points = layer->points ? layer->points : set->points;
        vs_eqset *part = vs__map_get(&parts->by_points, points->id);
        if (part) {
            vs__history_inherit(&scene, &part->history, part->points, layer);
            continue;
        }
        vs__partition_search(partition, points, &pieces);
        VS_EACH (int64_t, piece, pieces) {
            part = vs__map_get(&parts->by_piece, (uint64_t)*piece);
            if (part) vs__history_inherit(&scene, &part->history, part->points, layer);
        }
    }
    VS_DISCARD(scene.heap, pieces);
}

/* Cuts a set along all the pieces of a partition at once. */
static bool deal(vs_rays *self, vs_eqset *set, const vs_region *region) {
    vs_geometry *geometry = &self->sets.forest->geometry;
    vs_partition *partition = region->partition;
    if (!partition || !vs__partition_tiles_parent(partition) ||
        vs__set_covers(geometry, vs__piece(partition, region->piece)->points, set->points))
        return false;
    vs_eqset unlayered = {
        .history = {.write = set->history.write, .written = set->history.written}};
    vs_integers pieces = {0};
    vs_sets dealt = {0};
    dealt_parts parts = {0};
    int64_t volume = 0;
    vs__partition_search(partition, set->points, &pieces);
    VS_EACH (int64_t, number, pieces) {
        vs_region *piece = vs__piece(partition, *number);
        vs_set *points = vs__set_intersect(geometry, set->points, piece->points);
        if (!points) continue;
        vs_eqset *part = vs__eqset_create(&self->sets, points, &unlayered);
        vs__cells_file(&self->index, part, piece, true);
        vs__map_put(geometry->heap, &parts.by_piece, (uint64_t)*number, part);
        vs__map_put(geometry->heap, &parts.by_points, points->id, part);
        VS_PUSH(geometry->heap, dealt, points);
        volume += points->volume;
    }
    deal_layers(self, set, partition, &parts);
    vs__rays_shrink(self, set,
                    volume == set->points->volume
                        ? NULL
                        : vs__set_subtract(geometry, set->points,
                                           vs__set_unite_all(geometry, dealt.items, dealt.count)));
    VS_DISCARD(geometry->heap, pieces);
    VS_DISCARD(geometry->heap, dealt);
    vs__map_discard(geometry->heap, &parts.by_piece);
    vs__map_discard(geometry->heap, &parts.by_points);
    return true;
}

/* Dealing looks at each layer and box once, but makes a set for every piece, touched or not.
 * Halving is lazy, but copies each box many times, and cannot part pieces scattered through each
 * other. */
static bool divide(vs_rays *self, const vs_reach *reach, vs_contact *contact,
                   const vs_region *region) {
    vs_eqset *set = contact->set;
    int64_t layers = set->history.layered ? set->history.count : 0;
    int64_t pieces = region->partition ? region->partition->count : INT64_MAX;
    bool crowded = layers > VS_CROWDED_LAYERS;
    size_t most_boxes = VS_MOST(set->points->count, reach->points->count);
    if (contact->whole || (!crowded && most_boxes <= VS_RAGGED_BOXES)) return false;
    const vs_set *part = vs__contact_points(&self->sets.forest->geometry, reach, contact);
    /* Taking out so scattered a part would only make the set ragged. */
    if (!crowded && !vs__too_ragged(set->points, part))
        return part->count > VS_RAGGED_BOXES && pieces <= (int64_t)part->count &&
               deal(self, set, region);
    if (pieces <=
        (crowded ? PIECES_PER_LAYER * layers : (int64_t)set->points->count / BOXES_PER_PIECE))
        return deal(self, set, region) || halve(self, set, part);
    return halve(self, set, part) || deal(self, set, region);
}

bool vs__divide_costly_sets(vs_rays *self, const vs_reach *reach, const vs_region *region) {
    bool divided = false;
    VS_EACH (vs_contact, contact, reach->contacts) divided |= divide(self, reach, contact, region);
    return divided;
}
