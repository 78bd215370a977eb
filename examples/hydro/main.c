/* Lagrangian hydrodynamics on an unstructured mesh: the problem of Los Alamos's PENNANT. It shows
 * private, shared and ghost partitions, a time step that stays in a future, and checkpoints. */
#include "common/example.h"
#include "hydro/restart.h"
#include "hydro/results.h"

#include <inttypes.h>

static const double ENERGY_TOLERANCE = 1e-9;

static deck read_deck(vs_runtime *runtime, const char *path) {
    char problem[TEXT_ERROR_SIZE];
    deck deck;
    deck_read(path, &deck, problem);
    example_check(runtime, problem);
    example_require_memory(runtime, hydro_bytes(&deck.mesh), "meshparams");
    return deck;
}

static energies report_energies(hydro *h, const char *when) {
    energies e;
    if (hydro_energies(h, &e) != VS_OK) example_fail(h->runtime, "cannot add up the energy");
    example_print(h->runtime, "energy at the %s %.9e (internal %.9e, kinetic %.9e)\n", when,
                  e.internal + e.kinetic, e.internal, e.kinetic);
    return e;
}

/* The scheme lets the total drift a little, since a point's mass is found anew each cycle and
 * sub-zone pressures are not paid for. What zones lose and what points gain balance exactly. */
static void check_energy(hydro *h, energies first, energies last) {
    double lost = first.internal - last.internal;
    double scale = first.internal + first.kinetic + fabs(last.internal) + last.kinetic;
    if (!(fabs(lost - last.drawn) <= ENERGY_TOLERANCE * scale))
        example_fail(h->runtime, "energy is not conserved: zones lost %.9e and points gained %.9e",
                     lost, last.drawn);
    example_print(h->runtime, "energy is conserved between zones and points\n");
}

static void run(hydro *h, const char *checkpoint, int64_t checkpoint_every) {
    if (checkpoint) hydro_resume(h, checkpoint);
    meter progress = meter_begin(h->runtime);
    while (!hydro_finished(&h->problem.deck, h->clock)) {
        if (hydro_advance(h, checkpoint ? checkpoint_every : INT64_MAX, &progress) != VS_OK) break;
        if (checkpoint) hydro_save(h, checkpoint);
    }
    meter_end(&progress, (double)mesh_end(&h->problem.deck.mesh, ZONES), "zones");
    example_print(h->runtime, "stopped after cycle %" PRId64 " at time %.6e\n", h->clock.cycle,
                  h->clock.time);
}

int main(int argc, char **argv) {
    const char *deck_path = NULL, *table_path = NULL, *vtk_path = NULL, *checkpoint = NULL;
    int64_t pieces = 0, checkpoint_every = 100;
    const flag flags[] = {
        {"DECK.pnt", "the problem, as a PENNANT input deck", .path = &deck_path, .required = true},
        {"--pieces", "pieces to cut the mesh into; by default, of up to 2048 zones each",
         .integer = &pieces, .min = 1, .max = VS_MAX_PIECES},
        {"--output", "write each zone's density, energy and pressure here", .path = &table_path},
        {"--vtk", "write the mesh and its values here, for ParaView", .path = &vtk_path},
        {"--checkpoint", "save the run here, and resume it if the file exists",
         .path = &checkpoint},
        {"--checkpoint-every", "cycles between saves", .integer = &checkpoint_every, .min = 1,
         .max = INT32_MAX},
        {0},
    };
    vs_runtime *runtime =
        example_start(argc, argv, "Lagrangian hydrodynamics on an unstructured mesh.", flags);
    const deck deck = read_deck(runtime, deck_path);
    output table = output_open(runtime, table_path), vtk = output_open(runtime, vtk_path);

    hydro h = hydro_create(runtime, &deck, pieces > 0 ? pieces : hydro_default_pieces(&deck.mesh));
    const mesh *m = &h.problem.deck.mesh;
    example_print(runtime,
                  "%" PRId64 " zones, %" PRId64 " points, %" PRId64 " by %" PRId64 " pieces\n",
                  mesh_end(m, ZONES), mesh_end(m, PRIVATE_POINTS), m->pieces[X], m->pieces[Y]);
    const energies first = report_energies(&h, "start");
    run(&h, checkpoint, checkpoint_every);
    check_energy(&h, first, report_energies(&h, "end"));
    hydro_write_table(&h, &table);
    hydro_write_vtk(&h, &vtk);
    return example_stop(runtime);
}
