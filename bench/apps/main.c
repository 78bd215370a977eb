/* Whole applications against hand-written peers that run the same kernels. */
#include "apps.h"

#include <stdio.h>

bench_entry apps_entry(const char *name, const void *context, size_t size, bool full_only) {
    return (bench_entry){.name = name,
                         .context = context,
                         .context_size = size,
                         .rounds = bench_quick() ? 1 : 3,
                         .full_only = full_only};
}

vs_runtime *apps_start(int workers) {
    char settings[32];
    snprintf(settings, sizeof settings, "workers=%d", workers);
    return vs_start(settings);
}

void apps_answer_bits(uint64_t fingerprint) { bench_answer((double)(fingerprint >> 11), 0); }

int main(int argc, char **argv) {
    bench_start(argc, argv);
    add_cg_cases();
#ifdef HAVE_BLAS
    add_cholesky_cases();
#endif
    add_circuit_cases();
    add_hydro_cases();
    add_pagerank_cases();
    add_stencil_cases();
    return bench_finish();
}
