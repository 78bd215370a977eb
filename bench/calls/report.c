#include "report.h"

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const size sizes[SIZES] = {{"10k", 10000, 9}, {"1m", 1000000, 5}, {"10m", 10000000, 3}};

label row_name(const char *name, const size *of, const char *suffix) {
    label result;
    snprintf(result.text, sizeof result.text, "%s-%s%s", name, of->name, suffix);
    return result;
}

/* NAN if there is no such row. */
static double median_of(results *table, label name, const char *system) {
    for (result_row *row = table->rows; row < table->rows + table->count; row++)
        if (strcmp(row->name, name.text) == 0 && strcmp(row->system, system) == 0)
            return bench_median(row->samples, row->count);
    return NAN;
}

static void print_figure(double value, int decimals) {
    if (isnan(value))
        printf(" %9s", "-");
    else
        printf(" %9.*f", decimals, value);
}

static void print_system(const char *name, results *table, const char *system) {
    double time[SIZES], plain[SIZES];
    for (int i = SMALL; i < SIZES; i++) {
        label row = row_name(name, &sizes[i], "");
        time[i] = median_of(table, row, system);
        plain[i] = strcmp(system, "plain") != 0 ? median_of(table, row, "plain") : NAN;
    }
    if (isnan(time[USUAL])) return;
    printf("%-30s %-15s", name, system);
    for (int i = SMALL; i < SIZES; i++) print_figure(time[i] / 1000, 3);
    print_figure(time[LARGE] / time[USUAL], 1);
    for (int i = USUAL; i < SIZES; i++) print_figure(time[i] / plain[i], 2);
    for (int i = USUAL; i < SIZES; i++)
        print_figure(median_of(table, row_name(name, &sizes[i], "-memory"), system), 1);
    putchar('\n');
}

void print_case(const char *name, results *table) {
    static const char *const systems[] = {"viewshed", "viewshed-2ranks", "plain"};
    static bool headed;
    if (!headed)
        printf("%76s %9s %19s %19s\n%-30s %-15s %9s %9s %9s %9s %9s %9s %9s %9s\n", "milliseconds",
               "growth", "times plain", "MiB", "case", "system", "10k", "1m", "10m", "10m/1m", "1m",
               "10m", "1m", "10m");
    headed = true;
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        print_system(name, table, systems[i]);
    fflush(stdout);
}
