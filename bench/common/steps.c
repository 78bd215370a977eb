#include "steps.h"

#include "bench.h"

void time_steps(timing_plan plan, step_runner run, void *state) {
    run(state, plan.warm_up_steps);
    for (int sample = 0; sample < plan.samples; sample++) {
        double begun = bench_now_us();
        run(state, plan.steps_per_sample);
        bench_record((bench_now_us() - begun) / plan.steps_per_sample);
    }
}

void wait_or_fail(vs_runtime *runtime) {
    if (vs_wait(runtime) != VS_OK) bench_fail("%s", vs_error_message(runtime));
}

void stop_or_fail(vs_runtime *runtime) {
    wait_or_fail(runtime);
    vs_stop(runtime);
}
