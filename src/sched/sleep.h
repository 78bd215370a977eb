/* What a worker does when it has nothing to run: spin, yield, then sleep. */
#ifndef VS_SCHED_SLEEP_H
#define VS_SCHED_SLEEP_H

#include "sched/sched.h"

/* With `polling`, it sleeps only for a moment. */
void vs__idle(vs_worker *worker, vs_idle *idle, vs_node *awaited, bool polling);

void vs__wake_sleeper(vs_sched *sched);
void vs__wake_all(vs_sched *sched);

/* After publishing work. Seq_cst on both sides: we see the sleeper, or it sees the work. */
static inline void vs__wake_one(vs_sched *sched) {
    if (atomic_load_explicit(&sched->sleepers, memory_order_seq_cst) > 0) vs__wake_sleeper(sched);
}

#endif
