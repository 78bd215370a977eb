/* The property test: random programs give the values and the order that a plain oracle gives. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shrink.h"

static char last_words[128];

static void say_last_words(int number) {
    ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

static bool is_one_of_ranks(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") != NULL || getenv("PMI_SIZE") != NULL;
}

/* Keeps the seed that it is at in `seed`, where it outlasts a crash. */
static int try_seeds(const options *options, uint64_t *seed) {
    trial trial = options->trial;
    totals totals = {0};
    signal(SIGALRM, say_last_words);
    if (is_one_of_ranks()) {
        signal(SIGSEGV, say_last_words);
        signal(SIGABRT, say_last_words);
    }
    for (int i = 0; i < options->count * options->repeat; i++) {
        *seed = trial.seed = options->trial.seed + (uint64_t)(i / options->repeat);
        snprintf(last_words, sizeof last_words, "Seed %" PRIu64 " hangs or crashes.\n", *seed);
        alarm((unsigned)options->patience);
        if (try_program(&trial, &totals)) continue;
        fprintf(stderr, "Seed %" PRIu64 " goes wrong.\n", *seed);
        _exit(EXIT_FAILURE); /* without finalising MPI, which would wait for the other ranks */
    }
    printf("%d programs are right: %" PRId64 " runs, %" PRId64 " tasks, %" PRId64
           " launches, %" PRId64 " of them replayed\n",
           options->count, totals.runs, totals.tasks, totals.launches, totals.replayed);
    return EXIT_SUCCESS;
}

static int try_seeds_and_shrink(options options) {
    uint64_t *seed =
        mmap(NULL, sizeof *seed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = seed != MAP_FAILED ? fork() : -1;
    if (child == 0) return try_seeds(&options, seed);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        perror("property");
        return EXIT_FAILURE;
    }
    if (status == 0) return EXIT_SUCCESS;
    options.trial.seed = *seed;
    fprintf(stderr, "Shrinking seed %" PRIu64 ".\n", *seed);
    if (!shrink(options)) fputs("It does not fail again by itself: try --repeat.\n", stderr);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    options options;
    if (!parse_options(argc, argv, &options)) return 2;
    if (options.launcher != NULL) return shrink(options) ? EXIT_FAILURE : EXIT_SUCCESS;
    if (options.shrinks && !is_one_of_ranks()) return try_seeds_and_shrink(options);
    uint64_t seed = 0;
    return try_seeds(&options, &seed);
}
