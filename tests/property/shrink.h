#ifndef PROPERTY_SHRINK_H
#define PROPERTY_SHRINK_H

#include "options.h"

/* Cuts down the program of options.trial while it still fails, then lists it and prints the command
 * that runs it. Returns false if it does not fail to begin with. */
bool shrink(options options);

#endif
