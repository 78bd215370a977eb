#include "results.h"

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *grow_by_one(void *array, size_t count, size_t size) {
    bool full = (count & (count - 1)) == 0; /* capacities are powers of two */
    if (!full) return array;
    void *grown = realloc(array, (count == 0 ? 1 : 2 * count) * size);
    if (grown == NULL) bench_fail("out of memory");
    return grown;
}

static result_row *row_for(results *table, const char *name, const char *system, const char *unit) {
    for (size_t i = 0; i < table->count; i++) {
        result_row *row = &table->rows[i];
        if (strcmp(row->name, name) == 0 && strcmp(row->system, system) == 0) return row;
    }
    table->rows = grow_by_one(table->rows, table->count, sizeof *table->rows);
    result_row *row = &table->rows[table->count++];
    *row = (result_row){.count = 0};
    snprintf(row->name, sizeof row->name, "%s", name);
    snprintf(row->system, sizeof row->system, "%s", system);
    snprintf(row->unit, sizeof row->unit, "%s", unit);
    return row;
}

void results_add(results *table, const char *name, const char *system, double value,
                 const char *unit) {
    result_row *row = row_for(table, name, system, unit);
    row->samples = grow_by_one(row->samples, row->count, sizeof *row->samples);
    row->samples[row->count++] = value;
}

bool results_agree(results *table, double answer, double tolerance) {
    if (!table->answered) table->answer = answer;
    table->answered = true;
    return fabs(answer - table->answer) <= tolerance * fabs(table->answer);
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void results_print_heading(bool csv) {
    if (csv)
        puts("case,system,value,unit");
    else
        printf("%-28s %-20s %12s %-6s %s\n", "case", "system", "median", "unit", "range");
}

/* Enough for four significant digits, with no exponent. */
static int decimals(double value) {
    if (!isnormal(value)) return 0;
    return (int)fmax(0, 3 - floor(log10(fabs(value))));
}

void results_print(results *table, bool csv) {
    for (size_t i = 0; i < table->count; i++) {
        result_row *row = &table->rows[i];
        double median = bench_median(row->samples, row->count);
        int places = decimals(median);
        if (csv)
            printf("%s,%s,%.*f,%s\n", row->name, row->system, places, median, row->unit);
        else
            printf("%-28s %-20s %12.*f %-6s %.*f to %.*f\n", row->name, row->system, places, median,
                   row->unit, places, row->samples[0], places, row->samples[row->count - 1]);
    }
    fflush(stdout);
}

void results_free(results *table) {
    for (size_t i = 0; i < table->count; i++) free(table->rows[i].samples);
    free(table->rows);
}
