#include "checkpoint/failure.h"

bool vs__file_failed(vs_failure *failure, const char *format, ...) {
    if (failure->status != VS_OK) return false;
    va_list values;
    va_start(values, format);
    vs__describe_list(failure, VS_ERROR_FILE, format, values);
    va_end(values);
    return false;
}
