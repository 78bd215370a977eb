#include "timing.h"

#include <stdio.h>

bench_entry apps_entry(const char *name, const void *context, size_t size, bool full_only) {
    return (bench_entry){.name = name,
                         .context = context,
                         .context_size = size,
                         .rounds = bench_quick() ? 1 : 3,
                         .full_only = full_only};
}

void apps_add_system(bench_entry entry, const char *system, void (*measure)(const void *context),
                     const char *environment) {
    entry.system = system;
    entry.measure = measure;
    entry.environment = environment;
    bench_add(&entry);
}

void apps_answer_bits(uint64_t fingerprint) { bench_answer((double)(fingerprint >> 11), 0); }

void time_steps(timing_plan plan, step_runner run, void *state) {
    run(state, plan.warm_up_steps);
    for (int sample = 0; sample < plan.samples; sample++) {
        double begun = bench_now_us();
        run(state, plan.steps_per_sample);
        bench_record((bench_now_us() - begun) / plan.steps_per_sample);
    }
}

vs_runtime *apps_start(int workers) {
    char settings[32];
    snprintf(settings, sizeof settings, "workers=%d", workers);
    vs_runtime *runtime = vs_start(settings);
    if (runtime == NULL) bench_fail("no memory for a runtime");
    return runtime;
}

void apps_wait(vs_runtime *runtime) {
    if (vs_wait(runtime) != VS_OK) bench_fail("%s", vs_error_message(runtime));
}

void apps_stop(vs_runtime *runtime) {
    apps_wait(runtime);
    vs_stop(runtime);
}
