#include "analysis/analysis.h"

#include "base/settings.h"

vs_analysis *vs__analysis_create(int64_t which, vs_region *root, const uint64_t *horizon) {
    static const vs_algorithm *const algorithms[] = {
        [VS_RAYCAST] = &vs__raycast, [VS_WARNOCK] = &vs__warnock, [VS_PAINTER] = &vs__painter};
    return algorithms[which]->create(&(vs_analysis){.algorithm = algorithms[which],
                                                    .root = vs__region_retain(root),
                                                    .horizon = horizon,
                                                    .arena.heap = root->forest->heap});
}
