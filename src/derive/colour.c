/* The partition by a field of colours. */
#include "derive/claims.h"
#include "derive/derive.h"

typedef struct colouring {
    const vs_field *field;
    int64_t pieces;
} colouring;

static void claim_by_colour(vs_stint *stint) {
    const colouring *job = stint->context;
    vs_claims claims = vs__claims_open(stint);
    for (vs_scan *scan = vs__scan(stint, job->field); vs__scan_next(scan);)
        vs__claim_batch(&claims, scan, scan->values, job->pieces);
    vs__claims_flush(&claims);
}

/* The pieces are disjoint, so their sizes tell. */
static vs_answer covers_parent(vs_net *net, vs_partition *partition) {
    int64_t points = 0;
    const vs_region *piece;
    for (size_t at = 0; (piece = vs__map_next(&partition->pieces, &at));)
        points += vs__set_volume(piece->points);
    vs__net_allreduce(net, &points, sizeof points, vs__merge_sums);
    return points == vs__set_volume(partition->parent->points) ? VS_YES : VS_NO;
}

vs_partition *vs_partition_by_colour(vs_region *parent, vs_field *colour, int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(parent, colour), VS_MAKES, NULL);
    vs__given_region(&call, parent, "the parent");
    vs__given_field(&call, colour, "the colour field");
    vs__given_piece_count(&call, pieces);
    vs__need_field_of(&call, colour, parent, "the parent");
    vs__need_integers(&call, colour);

    vs_partition *result = vs__partition_begin(&call, parent, VS_SPREAD, pieces, NULL);
    vs_partition *stretches = vs__stretches(parent);
    vs_parcels parcels = {0};
    vs__job_run(&call, claim_by_colour, &(colouring){colour, pieces},
                (vs_clause[]){vs_read(colour, stretches)}, 1, &parcels);
    vs__claims_grant(vs__net(call.runtime), &parcels, result, false);
    vs__partition_drop(&call, stretches);
    result->disjoint = VS_YES;
    result->complete = covers_parent(vs__net(call.runtime), result);
    return vs__leave(&call), result;
}
