/* What a simulated run prints: FIGURES_LABEL, then the busiest rank's value of each figure. */
#ifndef SCALING_FIGURES_H
#define SCALING_FIGURES_H

#define FIGURES_LABEL "figures:"

/* Steady figures are for each of the steps after these. */
enum { WARM_STEPS = 8, STEPS = 12 };

typedef enum figure {
    FAILED,      /* the example's exit status */
    FIRST_WORK,  /* tasks, sets and index nodes visited, to the end of the first step */
    KEPT_BYTES,  /* of bookkeeping at the end, beyond what an idle runtime reserves */
    STEADY_WORK, /* this and the rest are steady figures */
    CPU_US,      /* outside MPI and waiting, the small tasks included */
    MESSAGES,
    SENT_BYTES,
    NETWORK_US, /* simulated time, in which computing takes none */
    FIGURES,
} figure;

#endif
