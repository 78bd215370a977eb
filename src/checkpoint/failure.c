#include "checkpoint/failure.h"

bool vs__file_failed(vs_failure *failure, const char *format, ...) {
    if (failure->status != VS_OK) return false;
    va_list values;
    va_start(values, format);
    vs__describe_list(failure, VS_ERROR_FILE, format, values);
    va_end(values);
    return false;
}

bool vs__out_of_memory(vs_failure *failure) {
    if (failure->status == VS_OK) vs__describe(failure, VS_ERROR_MEMORY, "out of memory");
    return false;
}
