/* The hydro example, run as a user would run it. */
#include "common/shell.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL "meshparams 18 24 0.75 1\n"
enum { SMALL_ZONES = 18 * 24, SMALL_POINTS = 19 * 25 + 17 * 23 };

/* Writes `from` as `path`, with `lines` in place of any that have the same keys. */
static void edit_deck(const char *path, const char *from, const char *lines) {
    char *original = read_text(from), *rest = original, key[32];
    FILE *deck = fopen(path, "w");
    for (char *line; (line = strsep(&rest, "\n"));) {
        snprintf(key, sizeof key, "%.*s ", (int)strcspn(line, " "), line);
        const char *found = strstr(lines, key);
        if (!found || (found != lines && found[-1] != '\n')) fprintf(deck, "%s\n", line);
    }
    fputs(lines, deck);
    fclose(deck);
    free(original);
}

/* Where the text goes on after `label`. */
static char *after(const char *text, const char *label) {
    assert_contains(text, label);
    return strstr(text, label) + strlen(label);
}

static double number_after(const char *text, const char *label) {
    return strtod(after(text, label), NULL);
}

static void assert_near(double value, double wanted, double tolerance) {
    if (!(fabs(value - wanted) <= tolerance)) fail_msg("%.9e is not %.9e", value, wanted);
}

/* ---- Results ---- */

/* Each value to 1e-7 of itself, plus 1e-12 of the largest in its block. */
static void assert_tables_agree(const char *path, const char *reference) {
    enum { LINE = 24, NUMBER = 5 };
    char *table = read_text(path), *wanted = read_text(reference);
    assert_int_equal(strlen(table), strlen(wanted));
    for (const char *const *name = (const char *[]){"#  zr\n", "#  ze\n", "#  zp\n", NULL}; *name;
         name++) {
        const char *ours = after(table, *name), *theirs = after(wanted, *name);
        size_t end = strcspn(theirs, "#");
        double largest = 0;
        for (size_t at = 0; at < end; at += LINE)
            largest = fmax(largest, fabs(strtod(theirs + at + NUMBER, NULL)));
        for (size_t at = 0; at < end; at += LINE) {
            double value = strtod(theirs + at + NUMBER, NULL);
            assert_memory_equal(ours + at, theirs + at, NUMBER);
            assert_near(strtod(ours + at + NUMBER, NULL), value,
                        1e-7 * fabs(value) + 1e-12 * largest);
        }
    }
    free(table);
    free(wanted);
}

static void check_reference(const char *name, int ranks, int pieces) {
    char file[64];
    snprintf(file, sizeof file, "pennant/%s.pnt", name);
    assert_succeeded(
        run_example(ranks, "", "hydro %s --pieces %d --output a.xy", public_data(file), pieces));
    snprintf(file, sizeof file, "pennant/%s.xy.std", name);
    assert_tables_agree("a.xy", public_data(file));
}

static void pennants_decks_give_pennants_results(void **state) {
    (void)state;
    for (int pieces = 1; pieces < 64; pieces = 3 * pieces + 1) {
        check_reference("leblanc", 1, pieces);
        check_reference("nohsmall", 1, pieces);
        check_reference("sedovsmall", 1, pieces);
    }
    check_reference("nohsmall", 3, 40);
}

static void check_final_time(const char *deck, const char *change, double time) {
    edit_deck("edited.pnt", public_data(deck), change);
    outcome run = run_example(1, "", "hydro edited.pnt --pieces 4");
    assert_succeeded(run);
    assert_near(number_after(run.out, "at time"), time, 1e-6 * time);
}

/* The decks themselves never meet the limit on signal speed, and none is of hexagons. */
static void their_variants_end_when_pennants_do(void **state) {
    (void)state;
    check_final_time("pennant/nohsmall.pnt", "cfl 0.05", 5.025305e-3);
    check_final_time("pennant/sedovsmall.pnt", "cfl 0.05", 1.128381e-2);
    check_final_time("pennant/sedovsmall.pnt", "meshtype hex", 2.366108e-2);
}

static void our_blast_stops_on_time_with_its_energy(void **state) {
    (void)state;
    edit_deck("small.pnt", BLAST, SMALL "tstop 0.2");
    outcome run = run_example(1, "", "hydro small.pnt --pieces 6 --output cut.xy");
    assert_succeeded(run);
    assert_contains(run.out, "at time 2.000000e-01\n");
    double energy = number_after(run.out, "energy at the start");
    double drift = 0.02 * energy; /* on so coarse a mesh */
    assert_near(number_after(run.out, "energy at the end"), energy, drift);
    assert_true(number_after(after(run.out, "energy at the end"), "kinetic") > 0.1 * energy);

    assert_succeeded(run_example(1, "", "hydro small.pnt --pieces 1 --output whole.xy"));
    assert_tables_agree("cut.xy", "whole.xy");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    edit_deck("small.pnt", BLAST, SMALL "tstop 0.2");
    assert_same_everywhere("hydro small.pnt --pieces 6 --vtk result");
}

/* Its polygons fill the cylinder, and hold the mass that a density of 1 gave it. */
static void the_vtk_file_holds_the_mesh(void **state) {
    (void)state;
    edit_deck("even.pnt", BLAST, SMALL "meshtype hex\ncstop 15\nrinitsub 1");
    assert_succeeded(run_example(1, "", "hydro even.pnt --pieces 6 --vtk even.vtk"));
    char *text = read_text("even.vtk"), *next = after(text, "double\n");
    assert_int_equal(number_after(text, "POINTS"), SMALL_POINTS);
    double at[SMALL_POINTS][3], space = 0, mass = 0;
    for (int n = 0; n < 3 * SMALL_POINTS; n++) at[n / 3][n % 3] = strtod(next, &next);

    char *densities = after(text, "density double 1\nLOOKUP_TABLE default");
    next = after(after(text, "CELLS"), "\n");
    for (int z = 0; z < SMALL_ZONES; z++) {
        long count = strtol(next, &next, 10), corners[6] = {0};
        assert_in_range(count, 4, 6);
        for (long k = 0; k < count; k++) corners[k] = strtol(next, &next, 10);
        double volume = 0;
        for (long k = 0; k < count; k++) {
            const double *p = at[corners[k]], *q = at[corners[(k + 1) % count]];
            volume += (p[0] + q[0]) * (p[0] * q[1] - q[0] * p[1]) / 6;
        }
        assert_true(volume > 0);
        space += volume;
        mass += volume * strtod(densities, &densities);
    }
    assert_near(space, 0.75 * 0.75 / 2, 1e-12);
    assert_near(mass, space, 1e-12);
    free(text);
}

static void mistakes_are_named(void **state) {
    (void)state;
    edit_deck("bad.pnt", BLAST, SMALL "dtinit 1\ntstop 1");
    assert_says_no("hydro bad.pnt", "turned inside out in cycle 1;");
    assert_refused(run_example(2, "", "hydro bad.pnt --pieces 4"), "inside out in cycle 1;");
    assert_says_no("hydro bad.pnt --output no/a.xy", "cannot write no/a.xy");
    edit_deck("bad.pnt", BLAST, "meshparams 200000 200000");
    assert_says_no("hydro bad.pnt", "meshparams: the problem takes");
    write_text("bad.pnt", "meshtype rect\nq1 much");
    assert_says_no("hydro bad.pnt", "bad.pnt:2: q1 'much' is not a number");
}

/* ---- Checkpoints ---- */

/* It spends most of its time saving, so that is where the kill usually finds it. */
static void kill_while_saving(void) {
    pid_t victim = fork();
    if (victim == 0) {
        execl(HYDRO, HYDRO, "endless.pnt", "--pieces=6", "--checkpoint=run.h5",
              "--checkpoint-every=1", (char *)NULL);
        _exit(1);
    }
    for (int tries = 0; tries < 3000 && access("run.h5", F_OK) != 0; tries++) usleep(10000);
    usleep(50000);
    kill(victim, SIGKILL);
    int status;
    waitpid(victim, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static outcome run_until(int cycle, int ranks, const char *flags) {
    char line[32];
    snprintf(line, sizeof line, "cstop %d", cycle);
    edit_deck("until.pnt", "endless.pnt", line);
    outcome run = run_example(ranks, "", "hydro until.pnt --pieces 6 %s", flags);
    assert_succeeded(run);
    return run;
}

static void a_killed_run_resumes_on_other_ranks_to_the_same_bits(void **state) {
    (void)state;
#ifndef HAVE_HDF5
    skip();
#endif
    edit_deck("endless.pnt", BLAST, SMALL "dtmax 1e-5\ntstop 1");
    kill_while_saving();
    int saved = (int)number_after(run_until(0, 1, "--checkpoint run.h5").out, "after cycle");
    assert_true(saved > 0);

    run_until(saved + 25, 3, "--checkpoint run.h5 --checkpoint-every 10");
    outcome resumed = run_until(saved + 60, 2, "--checkpoint run.h5 --vtk resumed.vtk");
    assert_int_equal(number_after(resumed.err, "resuming after cycle"), saved + 25);
    write_text("resumed.txt", resumed.out);
    write_text("straight.txt", run_until(saved + 60, 1, "--vtk straight.vtk").out);
    assert_same_file("resumed.vtk", "straight.vtk");
    assert_same_file("resumed.txt", "straight.txt");

    run_until(saved + 60, 1, "--checkpoint run.h5 --vtk finished.vtk");
    assert_same_file("finished.vtk", "straight.vtk");

    edit_deck("other.pnt", "until.pnt", "gamma 1.5");
    assert_says_no("hydro other.pnt --pieces 6 --checkpoint run.h5",
                   "saved from a deck with another gamma");
    assert_says_no("hydro until.pnt --pieces 4 --checkpoint run.h5", "saved with --pieces 6");
    assert_int_equal(truncate("run.h5", 20000), 0);
    assert_says_no("hydro until.pnt --pieces 6 --checkpoint run.h5", "it is truncated");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pennants_decks_give_pennants_results),
        cmocka_unit_test(their_variants_end_when_pennants_do),
        cmocka_unit_test(our_blast_stops_on_time_with_its_energy),
        cmocka_unit_test(is_the_same_everywhere),
        cmocka_unit_test(the_vtk_file_holds_the_mesh),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_killed_run_resumes_on_other_ranks_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
