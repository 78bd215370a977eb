#include "base/error.h"

#include <stdio.h>

void vs__describe_list(vs_failure *failure, vs_status status, const char *format, va_list values) {
    *failure = (vs_failure){.status = status};
    vsnprintf(failure->message, sizeof failure->message, format, values);
    /* Users' names go into messages, and a message is one line. */
    for (char *letter = failure->message; *letter; letter++)
        if ((unsigned char)*letter < ' ') *letter = ' ';
}

void vs__describe(vs_failure *failure, vs_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vs__describe_list(failure, status, format, values);
    va_end(values);
}

void vs__keep_earliest(vs_failure *earliest, const vs_failure *other) {
    if (other->status && (!earliest->status || vs__earlier(earliest, other) == other))
        *earliest = *other;
}
