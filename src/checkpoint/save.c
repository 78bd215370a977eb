/* A save fills a second file, and renames it over the first once all of it is on the disk. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* In rounds: how often a rank gives back the copies that it has fetched. */
enum { EVICTION_INTERVAL = 8 };

typedef struct saving {
    vs_checkpoint job; /* first, so that each leads to the other */
    char target[PATH_MAX], partial[PATH_MAX + sizeof ".partial"];
    bool owns_partial; /* this rank is to remove it if the save fails */
} saving;

static bool failed_to(saving *save, const char *action) {
    return vs__file_failed(&save->job.failure, "cannot %s: %s", action, strerror(errno));
}

static void write_at(saving *save, const void *data, size_t size, uint64_t offset) {
    const char *bytes = data;
    while (size > 0 && save->job.failure.status == VS_OK) {
        ssize_t written = pwrite(save->job.file, bytes, size, (off_t)offset);
        if (written < 0) {
            if (errno != EINTR) failed_to(save, "write");
            continue;
        }
        bytes += written;
        offset += (uint64_t)written;
        size -= (size_t)written;
    }
}

/* ---- The two files --------------------------------------------------------------------------- */

/* If the path is a symbolic link, it is the file behind it that is replaced. */
static void name_files(saving *save) {
    const char *path = save->job.path;
    if (strlen(path) >= PATH_MAX) vs__file_failed(&save->job.failure, "the path is too long");
    if (!realpath(path, save->target)) snprintf(save->target, sizeof save->target, "%s", path);
    snprintf(save->partial, sizeof save->partial, "%s.partial", save->target);
}

/* The lock goes when its holder dies, so what a crash left behind is taken over. If the file has
 * lost its name since it was opened, another save has just finished with it. */
static bool take_partial(const saving *save) {
    int file = save->job.file;
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    struct stat opened, named;
    return fstat(file, &opened) == 0 && stat(save->partial, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

static bool create_partial(saving *save) {
    vs_checkpoint *job = &save->job;
    struct stat previous;
    bool replaces = stat(save->target, &previous) == 0;
    if (replaces && !S_ISREG(previous.st_mode))
        return vs__file_failed(&job->failure, "it exists and is not a regular file");
    mode_t mode = replaces ? (previous.st_mode & 0666) | S_IWUSR : 0666;
    job->file = open(save->partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
    if (job->file < 0) return failed_to(save, "create a file beside it");
    if (!take_partial(save))
        return vs__file_failed(&job->failure, "another program is saving to it");
    save->owns_partial = true;
    if (replaces) fchmod(job->file, mode); /* a file that is taken over has its own */
    return ftruncate(job->file, 0) == 0 || failed_to(save, "write");
}

static void join_partial(saving *save) {
    save->job.file = open(save->partial, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (save->job.file < 0) failed_to(save, "open on every rank what rank 0 created");
}

/* Once to learn the offsets, and again when the checksums are known. */
static void write_catalogue(saving *save) {
    vs_catalogue *catalogue = &save->job.catalogue;
    vs_image image;
    if (vs__catalogue_build(catalogue, &image, &save->job.failure)) {
        uint64_t end = image.size;
        for (int i = 0; i < catalogue->count; i++)
            end = VS_MOST(end, catalogue->offsets[i] + vs__dataset_bytes(&catalogue->datasets[i]));
        const vs_seal seal = vs__seal_of(image);
        write_at(save, image.bytes, image.size, 0);
        write_at(save, &seal, sizeof seal, end);
    }
    free(image.bytes);
}

static void flush(saving *save) {
    if (save->job.failure.status == VS_OK && fdatasync(save->job.file) != 0)
        failed_to(save, "write");
}

/* Some file systems cannot flush a folder. The worst that follows is that a power cut brings back
 * the previous checkpoint. */
static void commit(saving *save) {
    if (rename(save->partial, save->target) != 0) {
        failed_to(save, "replace it");
        return;
    }
    save->owns_partial = false;
    int folder = open(dirname(save->target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

/* ---- The values ------------------------------------------------------------------------------ */

static void write_chunk(saving *save, int index, vs_chunk chunk, const void *bytes) {
    vs_catalogue *catalogue = &save->job.catalogue;
    uint64_t offset = catalogue->offsets[index] + chunk.offset;
    catalogue->checksums[index] += vs__chunk_checksum(chunk, bytes);
    write_at(save, bytes, chunk.size, offset);
    if (chunk.size > 0) /* the disk can start now, and the flush has less to wait for */
        sync_file_range(save->job.file, (off_t)offset, (off_t)chunk.size, SYNC_FILE_RANGE_WRITE);
}

/* Fails, on every rank, if the field's values are lost to an earlier error. */
static vs_status write_dataset(saving *save, int index) {
    vs_checkpoint *job = &save->job;
    const vs_dataset *dataset = &job->catalogue.datasets[index];
    vs_field *field = dataset->field;
    const int64_t rounds = vs__dataset_rounds(dataset, job->ranks);
    for (int64_t round = 0; round < rounds; round++) {
        vs_chunk chunk = vs__dataset_chunk(dataset, job->rank, job->ranks, round);
        vs_status status = field ? vs_export(field, chunk.box, job->buffer, NULL) : VS_OK;
        if (status != VS_OK) return status;
        write_chunk(save, index, chunk, field ? job->buffer : job->blob);
        if (field && job->ranks > 1 && (rounds - 1 - round) % EVICTION_INTERVAL == 0)
            vs_evict(field, field->root);
    }
    return VS_OK;
}

static vs_status save_all(vs_checkpoint *job) {
    saving *save = (saving *)job;
    const bool leads = job->rank == 0;
    name_files(save);
    if (leads && create_partial(save)) write_catalogue(save);
    vs__checkpoint_agree(job);
    vs__checkpoint_sum(job, job->catalogue.offsets);

    if (!leads) join_partial(save);
    for (int i = 0; i < job->catalogue.count; i++) {
        vs_status status = write_dataset(save, i);
        if (status != VS_OK) return status;
    }
    vs__checkpoint_sum(job, job->catalogue.checksums);
    if (leads) write_catalogue(save);
    flush(save);
    vs__checkpoint_agree(job);

    if (leads) commit(save);
    vs__checkpoint_agree(job);
    return VS_OK;
}

vs_status vs_save(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  const void *blob, size_t size) {
    saving save = {.job = {path, fields, field_count, (void *)blob, size, .file = -1}};
    vs_status status = vs__checkpoint_run(&save.job, runtime, VS_READS, __func__, save_all);
    if (save.owns_partial) unlink(save.partial);
    vs__checkpoint_end(&save.job);
    return status;
}
