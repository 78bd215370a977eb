/* An implosion, on one worker and on two. */
#include "apps.h"
#include "hydro/hydro.h"

typedef struct hydro_case {
    const char *name;
    mesh_kind kind;
    int64_t across;
    int cycles_per_sample, workers;
} hydro_case;

/* The gas flows inwards everywhere, so that every corner has its viscosity to work out. */
static deck implosion(const hydro_case *c) {
    deck d = DECK_DEFAULTS;
    d.mesh = (mesh){c->kind, {c->across, c->across}, {1, 1}, {1, 1}};
    d.walls[X].count = d.walls[Y].count = 1;
    d.outside.specific_energy = 0.1;
    d.radial_speed = -1;
    d.gas.linear_viscosity = 0.1;
    d.first_step = 0.01 / (double)c->across;
    return d;
}

static void run_cycles(void *h, int cycles) {
    hydro_advance(h, cycles, NULL);
    wait_or_fail(((hydro *)h)->runtime);
}

static void measure(const void *context) {
    const hydro_case *c = context;
    const deck d = implosion(c);
    hydro h = hydro_create(apps_start(c->workers), &d, hydro_default_pieces(&d.mesh));
    time_steps((timing_plan){2, 3, c->cycles_per_sample}, run_cycles, &h);
    energies last = {0};
    hydro_energies(&h, &last);
    bench_answer(last.internal, 0);
    stop_or_fail(h.runtime);
}

void add_hydro_cases(void) {
    static const hydro_case cases[] = {
        {"hydro", MESH_RECT, 720, 2, 0},
        {"hydro-small", MESH_RECT, 128, 50, 0},
        {"hydro-hex", MESH_HEX, 1000, 2, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (hydro_case c = cases[i]; ++c.workers <= APPS_THREADS;)
            bench_add(&(bench_entry){.name = c.name,
                                     .system = c.workers == 1 ? "viewshed-1" : "viewshed",
                                     .measure = measure,
                                     .context = &c,
                                     .context_size = sizeof c,
                                     .full_only = i > 0});
}
