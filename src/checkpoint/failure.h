/* What goes wrong with a file goes wrong on one rank, which notes it and keeps in step with the
 * others until they next agree. */
#ifndef VS_CHECKPOINT_FAILURE_H
#define VS_CHECKPOINT_FAILURE_H

#include "base/error.h"

/* Notes a VS_ERROR_FILE, unless there is a failure already. Returns false. */
bool vs__file_failed(vs_failure *failure, const char *format, ...) VS_PRINTF(2, 3);

/* The same for VS_ERROR_MEMORY. */
bool vs__out_of_memory(vs_failure *failure);

#endif
