#include "pagerank/podium.h"

/* Entrants come in the order of their numbers, so one that only ties stays behind. */
static void enter(podium *best, ranked_node entrant) {
    for (int place = PODIUM_PLACES; place > 0 && entrant.rank > best->places[place - 1].rank;
         place--) {
        if (place < PODIUM_PLACES) best->places[place] = best->places[place - 1];
        best->places[place - 1] = entrant;
    }
}

static void merge(void *values, const void *contributions, size_t count) {
    podium *best = values;
    const podium *later = contributions;
    for (size_t i = 0; i < count; i++) {
        for (int place = 0; place < PODIUM_PLACES; place++) enter(&best[i], later[i].places[place]);
        best[i].total += later[i].total;
    }
}

static int judge(vs_task *task) {
    const double *rank = VS_DATA(const double, task, 0);
    podium best = {0};
    VS_FOR_POINTS (n, task, 0) {
        enter(&best, (ranked_node){n, rank[n]});
        best.total += rank[n];
    }
    VS_RESULT(podium, task) = best;
    return 0;
}

podium find_podium(vs_runtime *runtime, vs_field *rank, vs_partition *pieces) {
    podium best = {0};
    vs_operator op = vs_operator_create(runtime, "merge podiums", sizeof best, &best, merge);
    vs_future *found =
        VS_LAUNCH(runtime, judge, vs_read(rank, pieces), vs_returns_sized(sizeof best, op));
    vs_future_wait(found, &best, sizeof best);
    vs_future_destroy(found);
    return best;
}
