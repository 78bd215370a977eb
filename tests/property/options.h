/* The command line, both ways: shrinking runs this program again with other options. */
#ifndef PROPERTY_OPTIONS_H
#define PROPERTY_OPTIONS_H

#include "program.h"

typedef struct options {
    const char *self;
    const char *launcher; /* put before each command that shrinking runs */
    trial trial;          /* of the first seed */
    int count, repeat, patience;
    bool shrinks;
} options;

/* Returns false, having printed the usage, if the command line is wrong. */
bool parse_options(int argc, char **argv, options *options);

/* The command that runs just options->trial. The caller frees it. */
char *command_for(const options *options);

#endif
