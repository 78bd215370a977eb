/* The three files that a recording can become. Each is a head, every rank's part, and a tail. */
#ifndef VS_REPORT_FORMATS_H
#define VS_REPORT_FORMATS_H

#include "report/recording.h"

typedef struct vs_format {
    const char *head, *between, *tail;
    void (*write_part)(vs_recording *recording, vs_bytes *out);
} vs_format;

extern const vs_format vs__page_format, vs__trace_format, vs__graph_format;

#endif
