/* Simulates a random circuit, and checks the answer. */
#include "circuit/check.h"
#include "common/example.h"
#include "common/meter.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_IN_PIECE = 1 << 30, MAX_STEPS = 1000000000, MAX_REPEATS = 1000000 };
enum { CHECK_BY_SIZE, CHECK_CHARGE, CHECK_LOOPS };
enum { SMALL_CIRCUIT = 1 << 17 }; /* in wires, and in nodes */

int main(int argc, char **argv) {
    int64_t pieces = 32, nodes = 1000, wires = 4000, steps = 50, repeats = 3;
    int check = CHECK_BY_SIZE;
    const flag flags[] = {
        {"--pieces", "pieces of circuit", .integer = &pieces, .min = 1, .max = VS_MAX_PIECES},
        {"--nodes", "nodes in each piece", .integer = &nodes, .min = 2, .max = MAX_IN_PIECE},
        {"--wires", "wires in each piece, rounded up to a multiple of 8", .integer = &wires,
         .min = 1, .max = MAX_IN_PIECE},
        {"--steps", "time steps", .integer = &steps, .min = 1, .max = MAX_STEPS},
        {"--repeats", "rounds of the loop that finds the currents", .integer = &repeats, .min = 1,
         .max = MAX_REPEATS},
        {"--check", "conserved charge alone, or plain loops too; auto runs them on small circuits",
         .choice = &check, .choices = (const char *const[]){"auto", "charge", "loops", NULL}},
        {0},
    };
    vs_runtime *runtime =
        example_start(argc, argv, "Simulates a random circuit of nodes and wires.", flags);
    circuit_model model = circuit_model_of(pieces, nodes, wires, repeats);
    example_require_memory(runtime, circuit_bytes(&model), "--pieces, --nodes and --wires");
    circuit net = circuit_create(runtime, model);

    meter meter = meter_begin(runtime);
    example_print(runtime,
                  "%" PRId64 " nodes and %" PRId64 " wires in %" PRId64 " pieces, %" PRId64
                  " steps\n",
                  node_count(&model), wire_count(&model), pieces, steps);
    for (int64_t step = 1; step <= steps; step++) {
        circuit_step(&net);
        meter_step(&meter, (double)step / (double)steps);
    }
    meter_end(&meter, (double)wire_count(&model), "wires");

    check_charge(&net, steps);
    example_print(runtime, "root-mean-square voltage %.17g\n",
                  sqrt(circuit_squared_voltage(&net) / (double)node_count(&model)));
    example_print(runtime, "checked: charge is conserved\n");
    bool small = wire_count(&model) <= SMALL_CIRCUIT && node_count(&model) <= SMALL_CIRCUIT;
    if (check == CHECK_LOOPS || (check == CHECK_BY_SIZE && small)) {
        check_against_loops(&net, steps);
        example_print(runtime, "checked: every voltage is as plain loops give it\n");
    }
    return example_stop(runtime);
}
