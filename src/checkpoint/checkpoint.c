#include "checkpoint/checkpoint.h"

#include "derive/arguments.h"
#include "launch/runtime.h"

#include <stdlib.h>
#include <unistd.h>

static void check_field(vs_checkpoint *job, int index) {
    vs_call *call = &job->call;
    const vs_field *field = job->fields[index];
    vs__given_field(call, field, "a field");
    const char *name = field->name;
    if (field->lease.open)
        vs__refuse(call, VS_ERROR_ARGUMENT, "field '%s' is being accessed: release it first", name);
    if (!name[0] || strchr(name, '/') || !strcmp(name, ".") || !strcmp(name, VS_BLOB_NAME))
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "'%s' cannot name a dataset: a name has no slash, and is not '', '.' or '%s'",
                   name, VS_BLOB_NAME);
    for (int other = 0; other < index; other++)
        if (strcmp(job->fields[other]->name, name) == 0)
            vs__refuse(call, VS_ERROR_ARGUMENT, "two of the fields are named '%s'", name);
}

static void check_arguments(vs_checkpoint *job) {
    vs_call *call = &job->call;
    if (!vs__catalogue_supported())
        vs__refuse(call, VS_ERROR_UNSUPPORTED,
                   "checkpoints need HDF5, and the library was built without it");
    vs__need(call, job->path, "the path");
    if (!job->path[0]) vs__refuse(call, VS_ERROR_ARGUMENT, "the path is empty");
    if (job->field_count < 0)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field count, %d, is negative", job->field_count);
    if (job->field_count > VS_MAX_SAVED_FIELDS)
        vs__refuse(call, VS_ERROR_LIMIT, "%d fields are more than the limit of %d",
                   job->field_count, VS_MAX_SAVED_FIELDS);
    if (job->blob_size > VS_MAX_BLOB)
        vs__refuse(call, VS_ERROR_LIMIT, "a blob of %zu bytes is past the limit of %d",
                   job->blob_size, VS_MAX_BLOB);
    if (job->field_count > 0) vs__need(call, job->fields, "the list of fields");
    if (job->blob_size > 0) vs__need(call, job->blob, "the blob");
    for (int i = 0; i < job->field_count; i++) check_field(job, i);
    vs__note(call, job->blob_size);
}

static vs_dataset dataset_at(const vs_checkpoint *job, int index) {
    _Static_assert(VS_MAX_BLOB <= VS_CHUNK_BYTES, "the blob is one chunk, and so is rank 0's");
    if (index == job->field_count)
        return (vs_dataset){VS_BLOB_NAME, VS_UINT8, 1, vs_box1(0, (int64_t)job->blob_size), NULL};
    vs_field *field = job->fields[index];
    return (vs_dataset){field->name, field->type, field->size, field->root->as_root->bounds, field};
}

/* Not from the runtime's heap: failing to get these must not stop a save on a later try. */
static void *reserve(vs_checkpoint *job, size_t count, size_t size) {
    void *memory = calloc(VS_MOST(count, 1), size);
    if (!memory) vs__out_of_memory(&job->failure);
    return memory;
}

static void list_datasets(vs_checkpoint *job) {
    vs_catalogue *catalogue = &job->catalogue;
    catalogue->count = job->field_count + (job->blob_size > 0);
    size_t count = (size_t)catalogue->count, largest_chunk = 0;
    catalogue->datasets = reserve(job, count, sizeof *catalogue->datasets);
    catalogue->offsets = reserve(job, count, sizeof *catalogue->offsets);
    catalogue->checksums = reserve(job, count, sizeof *catalogue->checksums);
    for (int i = 0; catalogue->datasets && i < catalogue->count; i++) {
        catalogue->datasets[i] = dataset_at(job, i);
        size_t first_chunk = vs__dataset_chunk(&catalogue->datasets[i], 0, 1, 0).size;
        largest_chunk = VS_MOST(largest_chunk, first_chunk);
    }
    job->buffer = malloc(largest_chunk + 1);
    if (!job->buffer) vs__out_of_memory(&job->failure);
    vs__checkpoint_agree(job);
}

/* VS_ENTER, for a call whose name is given. */
vs_status vs__checkpoint_run(vs_checkpoint *job, vs_runtime *runtime, vs_call_kind kind,
                             const char *name, vs_status (*body)(vs_checkpoint *)) {
    vs_call *call = &job->call;
    VS_ENTER_AS(name, *call, runtime, kind, call->status);
    job->rank = call->forest->rank;
    job->ranks = call->forest->ranks;
    check_arguments(job);
    list_datasets(job);
    vs_status status = body(job);
    vs__leave(call);
    return status;
}

void vs__checkpoint_end(vs_checkpoint *job) {
    if (job->file >= 0) close(job->file);
    free(job->catalogue.datasets);
    free(job->catalogue.offsets);
    free(job->catalogue.checksums);
    free(job->buffer);
}

void vs__checkpoint_agree(vs_checkpoint *job) {
    vs_failure named = {.status = VS_OK};
    if (job->failure.status != VS_OK)
        vs__describe(&named, job->failure.status, "%s: %.200s: %s", job->call.name, job->path,
                     job->failure.message);
    named.piece = job->rank;
    vs__agree(&job->call, &named);
}

void vs__checkpoint_sum(vs_checkpoint *job, uint64_t *numbers) {
    size_t size = (size_t)job->catalogue.count * sizeof *numbers;
    if (size > 0) vs__net_allreduce(vs__net(job->call.runtime), numbers, size, vs__merge_sums);
}
