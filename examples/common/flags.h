/* Command lines, described by a table. */
#ifndef EXAMPLES_FLAGS_H
#define EXAMPLES_FLAGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* One flag, such as "--pieces", or one operand, such as "FILE.mtx". Exactly one of the five
 * pointers is set, and what it points to holds the default. A table ends with {0}.
 *
 *     {"--pieces", "pieces to cut the grid into", .integer = &pieces, .min = 1, .max = 4096}
 */
typedef struct flag {
    const char *name, *help;
    int64_t *integer; /* from min to max; --help hides a default outside them */
    double *real;     /* finite, and from min to max */
    const char **path;
    int *choice; /* an index into choices */
    bool *on;    /* takes no value */
    int64_t min, max;
    const char *const *choices; /* ends with NULL */
    bool required;              /* for an operand */
} flag;

enum { FLAGS_ERROR_SIZE = 512 };

/* Takes "--flag value" and "--flag=value". On failure `error` names the flag and cause. */
bool flags_parse(const flag *flags, int argc, char *const *argv, char error[FLAGS_ERROR_SIZE]);

void flags_help(const flag *flags, const char *program, const char *summary, FILE *stream);

/* Whether the command line asks for help, which then comes before any complaint. */
bool flags_want_help(int argc, char *const *argv);

#endif
