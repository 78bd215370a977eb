/* Why a recorded step waited. */
#ifndef VS_REPORT_REASONS_H
#define VS_REPORT_REASONS_H

#include "report/recording.h"

/* The predecessor that finished last, or -1. */
int64_t vs__waited_for(const vs_recording *recording, size_t step);

/* What orders two steps. `field` is NULL if it is a future. */
typedef struct vs_reason {
    const vs_field *field;
    vs_set *points;
    int64_t earlier_mode, later_mode;
} vs_reason;
vs_reason vs__reason(const vs_recording *recording, size_t earlier, size_t later);

/* "reads point 7 of field 'x', which that step wrote". */
void vs__reason_text(vs_reason reason, char *text, size_t size);

#endif
