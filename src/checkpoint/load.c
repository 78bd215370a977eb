/* A load reads the file twice: first to check it, and only then to change anything. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/seal.h"
#include "data/where.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_file(vs_checkpoint *job) {
    struct stat status;
    job->file = open(job->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (job->file < 0 || fstat(job->file, &status) != 0)
        return vs__file_failed(&job->failure, "cannot open: %s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return vs__file_failed(&job->failure, "it is not a regular file");
    return status.st_size > 0 || vs__file_failed(&job->failure, "it is empty");
}

/* False if this rank has failed, now or before. */
static bool read_at(vs_checkpoint *job, void *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size && job->failure.status == VS_OK;) {
        ssize_t got = pread(job->file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got > 0) done += (size_t)got;
        if (got == 0) vs__file_failed(&job->failure, "it is truncated");
        if (got < 0 && errno != EINTR)
            vs__file_failed(&job->failure, "cannot read: %s", strerror(errno));
    }
    return job->failure.status == VS_OK;
}

static bool read_chunk(vs_checkpoint *job, int index, vs_chunk chunk) {
    uint64_t offset = job->catalogue.offsets[index] + chunk.offset;
    return read_at(job, job->buffer, chunk.size, offset);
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

/* Rank 0 starts from the saved checksums and every rank takes its chunks' away, so the sum over
 * the ranks is zero if the values are as they were saved. */
static void verify(vs_checkpoint *job) {
    vs_catalogue *catalogue = &job->catalogue;
    for (int i = 0; i < catalogue->count; i++) {
        const vs_dataset *dataset = &catalogue->datasets[i];
        const int64_t rounds = vs__dataset_rounds(dataset, job->ranks);
        for (int64_t round = 0; round < rounds; round++) {
            vs_chunk chunk = vs__dataset_chunk(dataset, job->rank, job->ranks, round);
            if (read_chunk(job, i, chunk))
                catalogue->checksums[i] -= vs__chunk_checksum(chunk, job->buffer);
        }
    }
    vs__checkpoint_agree(job);
    vs__checkpoint_sum(job, catalogue->checksums);
    for (int i = 0; i < catalogue->count; i++)
        if (catalogue->checksums[i] != 0)
            vs__file_failed(&job->failure, "it is damaged: '%s' does not match its checksum",
                            catalogue->datasets[i].name);
    vs__checkpoint_agree(job);
}

static vs_status read_field(vs_checkpoint *job, int index) {
    const vs_dataset *dataset = &job->catalogue.datasets[index];
    const int64_t rounds = vs__dataset_rounds(dataset, job->ranks);
    vs_status status = VS_OK;
    for (int64_t round = 0; round < rounds && status == VS_OK; round++) {
        vs_chunk chunk = vs__dataset_chunk(dataset, job->rank, job->ranks, round);
        if (!read_chunk(job, index, chunk)) chunk.box.hi[0] = chunk.box.lo[0];
        status = vs_import(dataset->field, chunk.box, job->buffer, NULL);
    }
    return status;
}

static void read_blob(vs_checkpoint *job) {
    const int last = job->field_count;
    vs_chunk whole = vs__dataset_chunk(&job->catalogue.datasets[last], 0, 1, 0);
    if (read_chunk(job, last, whole)) memcpy(job->blob, job->buffer, whole.size);
}

static vs_status load_all(vs_checkpoint *job) {
    if (job->rank == 0 && open_file(job)) read_catalogue(job);
    vs__checkpoint_agree(job);
    vs__checkpoint_sum(job, job->catalogue.offsets);
    if (job->rank != 0) open_file(job);
    verify(job);

    for (int i = 0; i < job->field_count; i++) {
        vs_status status = read_field(job, i);
        if (status != VS_OK) return status;
    }
    if (job->blob_size > 0) read_blob(job);
    vs__checkpoint_agree(job);
    return VS_OK;
}

vs_status vs_load(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  void *blob, size_t size) {
    for (int i = 0; fields && i < VS_LEAST(field_count, VS_MAX_SAVED_FIELDS); i++)
        vs__abandon_after_error(fields[i]);
    vs_checkpoint job = {path, fields, field_count, blob, size, .file = -1};
    vs_status status = vs__checkpoint_run(&job, runtime, VS_MAKES, __func__, load_all);
    vs__checkpoint_end(&job);
    return status;
}
