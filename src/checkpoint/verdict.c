#include "checkpoint/verdict.h"

#include <stdarg.h>
#include <stdio.h>

bool vs__verdict_fail(vs__verdict *verdict, vs_status status, const char *format, ...) {
    if (verdict->status != VS_OK) return false;
    verdict->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->cause, sizeof verdict->cause, format, arguments);
    va_end(arguments);
    return false;
}
