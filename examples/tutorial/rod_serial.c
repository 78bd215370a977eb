/* Heat spreading along a rod, as a plain loop. docs/tutorial.md starts from here. */
#include <stdio.h>

enum { CELLS = 20000, STEPS = 1000 };

static double cells[2][CELLS];

int main(void) {
    double *now = cells[0], *next = cells[1];
    for (int i = 1; i < CELLS - 1; i++) now[i] = i % 100;

    for (int step = 0; step < STEPS; step++) {
        for (int i = 1; i < CELLS - 1; i++) next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
        double *old = now;
        now = next;
        next = old;
    }
    printf("after %d steps the middle is at %.17g\n", STEPS, now[CELLS / 2]);
    return 0;
}
