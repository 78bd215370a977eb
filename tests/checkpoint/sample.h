/* Fields of every type and of awkward shapes, whose bytes follow from a generation number. */
#ifndef TESTS_CHECKPOINT_SAMPLE_H
#define TESTS_CHECKPOINT_SAMPLE_H

#include "common/assertions.h"

enum { SAMPLE_MAX_FIELDS = 16 };

typedef struct field_plan {
    const char *name;
    vs_type type;
    size_t size;
    vs_box bounds;
} field_plan;

/* Both end with {0}. The first is what the fixture holds; the second takes many chunks. */
extern const field_plan SMALL_FIELDS[], LARGE_FIELDS[];

typedef struct sample {
    vs_runtime *runtime;
    const field_plan *plans;
    int count;
    vs_region *roots[SAMPLE_MAX_FIELDS];
    vs_field *fields[SAMPLE_MAX_FIELDS];
} sample;

/* Starts a silent runtime with these fields, all zero. */
sample sample_start(const field_plan *plans);

/* Tasks on this many pieces set the fields, or check them. */
void sample_set(const sample *s, int64_t generation, int64_t pieces);
void sample_expect(const sample *s, int64_t generation, int64_t pieces);

/* Checks the fields without a launch, which an error would prevent. */
void sample_expect_exported(const sample *s, int64_t generation);

/* The generation is the blob. */
vs_status sample_save(const sample *s, const char *path, int64_t generation);
vs_status sample_load(const sample *s, const char *path, int64_t *generation);

/* Checks, with a runtime of its own, that a file loads whole, and returns its generation. */
int64_t saved_generation(const field_plan *plans, const char *path, int64_t pieces);

/* Checks, likewise, that a file is refused for this cause and that nothing changes. */
void expect_refusal(const field_plan *plans, const char *file, const char *cause);

#endif
