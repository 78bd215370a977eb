/* How a save or a load is going on one rank. */
#ifndef VS_CHECKPOINT_VERDICT_H
#define VS_CHECKPOINT_VERDICT_H

#include <viewshed.h>

typedef struct vs__verdict {
    vs_status status;
    char cause[508];
} vs__verdict;

/* Records a failure, unless there is one already. Returns false. */
bool vs__verdict_fail(vs__verdict *verdict, vs_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
