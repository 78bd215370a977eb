/* How points get from the tasks that find which piece they are in to the rank that holds it. */
#ifndef VS_DERIVE_CLAIMS_H
#define VS_DERIVE_CLAIMS_H

#include "derive/scan.h"
#include "net/collective.h"

/* Some offsets in the root belong to a piece. */
typedef struct vs_claim {
    int64_t piece;
    vs_range run;
} vs_claim;

/* A task's claims, which are sorted by piece while they are still in cache. */
typedef struct vs_claims {
    vs_stint *stint;
    vs_claim *first, *next, *end;
} vs_claims;

vs_claims vs__claims_open(vs_stint *stint);

/* Turns the claims so far into a parcel. A task ends with this. */
void vs__claims_flush(vs_claims *claims);

static inline void vs__claim(vs_claims *claims, int64_t piece, int64_t lo, int64_t hi) {
    *claims->next++ = (vs_claim){piece, {lo, hi}};
    if (claims->next == claims->end) vs__claims_flush(claims);
}

/* Claims each point of a batch for the piece given for it, unless that is negative. It rejects a
 * piece of `count` or more. */
void vs__claim_batch(vs_claims *claims, vs_scan *scan, const int64_t *pieces, int64_t count);

/* Claims many runs for one piece. */
void vs__claim_runs(vs_stint *stint, int64_t piece, const vs_ranges *runs);

/* Sets a new partition's pieces to the parent's points that were claimed for them, on any rank, and
 * discards the parcels. Collective, unless `local`: every claim was made on its piece's holder. */
void vs__claims_grant(vs_net *net, vs_parcels *parcels, vs_partition *partition, bool local);

#endif
