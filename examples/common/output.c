#include "common/output.h"

#include "common/example.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 20, PROBLEM_SIZE = 1024 };

/* A chunk is as many whole slices across the first axis as fit, and at least one. */
void visit_chunks(vs_runtime *runtime, vs_field *field, vs_region *root, vs_box box, size_t size,
                  chunk_visitor visit, void *context) {
    int64_t slice = 1;
    for (int axis = 1; axis < box.dims; axis++) slice *= box.hi[axis] - box.lo[axis];
    if (slice <= 0) return;
    int64_t slices = 1 + CHUNK_BYTES / (slice * (int64_t)size);
    bool receives = vs_rank(runtime) == 0;
    void *values = example_allocate(receives ? slices * slice : 0, size);

    for (int64_t lo = box.lo[0]; lo < box.hi[0]; lo += slices) {
        vs_box chunk = box;
        chunk.lo[0] = lo;
        if (box.hi[0] - lo > slices) chunk.hi[0] = lo + slices;
        vs_box mine = chunk;
        if (!receives) mine.hi[0] = lo;
        if (vs_export(field, mine, values, NULL) != VS_OK) break;
        if (receives) visit(values, (lo - box.lo[0]) * slice, (chunk.hi[0] - lo) * slice, context);
        vs_region *seen = vs_region_box(root, chunk);
        vs_evict(field, seen);
        vs_region_destroy(seen);
    }
    free(values);
}

static void check_file(const output *output, bool failed) {
    char problem[PROBLEM_SIZE] = "";
    if (failed)
        snprintf(problem, sizeof problem, "cannot write %s: %s", output->path, strerror(errno));
    example_check(output->runtime, problem);
}

output output_open(vs_runtime *runtime, const char *path) {
    output opened = {.runtime = runtime, .path = path};
    if (!path) return opened;
    bool writes = vs_rank(runtime) == 0;
    if (writes) opened.stream = fopen(path, "a");
    check_file(&opened, writes && !opened.stream);
    return opened;
}

void output_print(output *output, const char *format, ...) {
    if (!output->stream) return;
    /* A pipe or a terminal cannot be emptied, and need not be. */
    if (!output->begun)
        output->stuck = ftruncate(fileno(output->stream), 0) != 0 && errno != EINVAL;
    output->begun = true;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(output->stream, format, arguments);
    va_end(arguments);
}

void output_each_double(const void *values, int64_t first, int64_t count, void *output) {
    (void)first;
    for (int64_t i = 0; i < count; i++)
        output_print(output, "%.17g\n", ((const double *)values)[i]);
}

void output_doubles(output *output, vs_field *field, vs_region *root) {
    if (!output->path) return;
    visit_chunks(output->runtime, field, root, vs_region_bounds(root), sizeof(double),
                 output_each_double, output);
}

void output_close(output *output) {
    if (!output->path) return;
    bool failed = false;
    if (output->stream) {
        errno = EIO; /* stands if an earlier write failed and the last one succeeds */
        failed = output->stuck || ferror(output->stream) != 0;
        if (fclose(output->stream) != 0) failed = true;
        output->stream = NULL;
    }
    check_file(output, failed);
}
