/* A load reads the file twice: first to check it, and only then to change anything. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/seal.h"
#include "data/where.h"
#include "derive/derive.h"
#include "derive/scan.h"
#include "geometry/offsets.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, MOST_PARTS_PER_RANK = 64 };

static bool open_file(vs_checkpoint *job) {
    struct stat status;
    job->file = open(job->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (job->file < 0 || fstat(job->file, &status) != 0)
        return vs__file_failed(&job->failure, "cannot open: %s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return vs__file_failed(&job->failure, "it is not a regular file");
    return status.st_size > 0 || vs__file_failed(&job->failure, "it is empty");
}

/* False if there is a failure, now or from before. */
static bool read_fully(int file, void *bytes, size_t size, uint64_t offset, vs_failure *failure) {
    for (size_t done = 0; done < size && failure->status == VS_OK;) {
        ssize_t got = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got > 0) done += (size_t)got;
        if (got == 0) vs__file_failed(failure, "it is truncated");
        if (got < 0 && errno != EINTR) vs__file_failed(failure, "cannot read: %s", strerror(errno));
    }
    return failure->status == VS_OK;
}

static bool read_at(vs_checkpoint *job, void *bytes, size_t size, uint64_t offset) {
    return read_fully(job->file, bytes, size, offset, &job->failure);
}

static bool check_seal(vs_checkpoint *job, const vs_seal *seal) {
    vs_image image = {NULL, seal->catalogue_size};
    bool intact = false;
    if (image.size > 0 && image.size <= VS_MAX_CATALOGUE_BYTES) {
        image.bytes = malloc(image.size);
        if (!image.bytes) return vs__out_of_memory(&job->failure);
        intact = read_at(job, image.bytes, image.size, 0) &&
                 vs__seal_of(image).catalogue_checksum == seal->catalogue_checksum;
        free(image.bytes);
    }
    return intact ||
           vs__file_failed(&job->failure,
                           "it is damaged: its list of fields does not match its checksum");
}

/* A file with no seal is refused in any case, but HDF5 can often say better why. */
static void read_catalogue(vs_checkpoint *job) {
    vs_seal seal = {0};
    off_t seal_at = lseek(job->file, -(off_t)sizeof seal, SEEK_END);
    if (seal_at >= 0 && !read_at(job, &seal, sizeof seal, (uint64_t)seal_at)) return;
    if (vs__is_seal(&seal) && !check_seal(job, &seal)) return;
    vs__catalogue_read(&job->catalogue, job->path, &job->failure);
    if (!vs__is_seal(&seal))
        vs__file_failed(&job->failure, "it is truncated, or its end has been changed");
}

/* ---- The values ------------------------------------------------------------------------------ */

/* What the tasks that read one field have in common. */
typedef struct reading {
    const vs_checkpoint *job;
    int index;                  /* of the dataset */
    int parts;                  /* that it is checked in, over all ranks */
    _Atomic uint64_t *checksum; /* of this rank's parts; relaxed, as the job's end orders it */
} reading;

static void read_values(vs_stint *stint, void *bytes, size_t size, uint64_t offset) {
    const reading *self = stint->context;
    const vs_checkpoint *job = self->job;
    vs_failure failure;
    failure.status = VS_OK;
    if (!read_fully(job->file, bytes, size, job->catalogue.offsets[self->index] + offset, &failure))
        vs__raise(&stint->heap, failure.status, "%.200s: %s", job->path, failure.message);
}

static void check_part(vs_stint *stint) {
    const reading *self = stint->context;
    const vs_dataset *dataset = &self->job->catalogue.datasets[self->index];
    char *block = vs__allocate(&stint->heap, BLOCK_BYTES);
    for (int64_t round = 0; round < vs__dataset_rounds(dataset, self->parts); round++) {
        vs_chunk chunk =
            vs__dataset_chunk(dataset, (int)vs_task_piece(stint->task), self->parts, round);
        if (chunk.size == 0) return;
        XXH3_state_t hash;
        vs__chunk_hash_begin(chunk, &hash);
        for (size_t done = 0; done < chunk.size; done += BLOCK_BYTES) {
            size_t size = VS_LEAST(chunk.size - done, BLOCK_BYTES);
            read_values(stint, block, size, chunk.offset + done);
            XXH3_64bits_update(&hash, block, size);
        }
        atomic_fetch_add_explicit(self->checksum, XXH3_64bits_digest(&hash), memory_order_relaxed);
    }
}

/* The tasks' pieces are empty, so that they move no values. */
static uint64_t check_field(vs_checkpoint *job, int index) {
    vs_field *field = job->fields[index];
    int64_t rounds = vs__dataset_rounds(&job->catalogue.datasets[index], job->ranks);
    int parts = job->ranks * (int)VS_LEAST(rounds, MOST_PARTS_PER_RANK);
    _Atomic uint64_t checksum = 0;
    vs_partition *nothing = vs__partition_begin(&job->call, field->root, VS_LISTED, parts, NULL);
    vs__job_run_regardless(&job->call, check_part, &(reading){job, index, parts, &checksum},
                           vs_read(field, nothing), VS_TO_RUN);
    vs__partition_drop(&job->call, nothing);
    return checksum;
}

/* Every rank leaves it in the buffer, and the first answers for it. */
static uint64_t check_blob(vs_checkpoint *job) {
    const int last = job->field_count;
    vs_chunk whole = vs__dataset_chunk(&job->catalogue.datasets[last], 0, 1, 0);
    read_at(job, job->buffer, whole.size, job->catalogue.offsets[last]);
    return job->rank == 0 ? vs__chunk_checksum(whole, job->buffer) : 0;
}

/* Rank 0 starts from the saved checksums and every rank takes its chunks' away, so the sum over
 * the ranks is zero if the values are as they were saved. */
static void check_values(vs_checkpoint *job) {
    vs_catalogue *catalogue = &job->catalogue;
    if (job->blob_size > 0) catalogue->checksums[job->field_count] -= check_blob(job);
    vs__checkpoint_agree(job);
    for (int i = 0; i < job->field_count; i++) catalogue->checksums[i] -= check_field(job, i);
    vs__checkpoint_sum(job, catalogue->checksums);
    for (int i = 0; i < catalogue->count; i++)
        if (catalogue->checksums[i] != 0)
            vs__file_failed(&job->failure, "it is damaged: '%s' does not match its checksum",
                            catalogue->datasets[i].name);
    vs__checkpoint_agree(job);
}

/* A stretch of a root is consecutive both in the file and in the field. */
static void load_stretch(vs_stint *stint) {
    const reading *self = stint->context;
    const vs_set *points = vs__task_points(stint->task, 0);
    if (!points) return;
    const vs_memory *memory = vs__task_memory(stint->task, 0);
    const vs_box first = vs__box_of(points->ranges, points->dims);
    int64_t skipped = vs__offset_of(&self->job->catalogue.datasets[self->index].bounds, first.lo);
    read_values(stint, vs__memory_at(memory, first.lo, points->dims),
                (size_t)points->volume * memory->size, (uint64_t)skipped * memory->size);
}

static void load_field(vs_checkpoint *job, int index) {
    vs_field *field = job->fields[index];
    vs_partition *stretches = vs__stretches(field->root);
    vs__job_run_regardless(&job->call, load_stretch, &(reading){.job = job, .index = index},
                           vs_write(field, stretches), VS_TO_RUN);
    vs__partition_drop(&job->call, stretches);
}

typedef struct loading {
    vs_checkpoint job; /* first, so that each leads to the other */
    bool changed;      /* values may have been */
} loading;

static vs_status load_all(vs_checkpoint *job) {
    if (job->rank == 0 && open_file(job)) read_catalogue(job);
    vs__checkpoint_agree(job);
    vs__checkpoint_sum(job, job->catalogue.offsets);
    if (job->rank != 0) open_file(job);
    check_values(job);

    ((loading *)job)->changed = true;
    for (int i = 0; i < job->field_count; i++) load_field(job, i);
    if (job->blob_size > 0) memcpy(job->blob, job->buffer, job->blob_size);
    return VS_OK;
}

vs_status vs_load(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  void *blob, size_t size) {
    vs__abandon_after_error(fields, VS_LEAST(field_count, VS_MAX_SAVED_FIELDS));
    loading load = {.job = {path, fields, field_count, blob, size, .file = -1}};
    vs_status status = vs__checkpoint_run(&load.job, runtime, VS_MAKES, __func__, load_all);
    if (load.changed) vs__abandon_after_error(fields, field_count);
    vs__checkpoint_end(&load.job);
    return status;
}
