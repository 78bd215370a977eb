/* Making and destroying fields. */
#include "launch/runtime.h"

#include "base/machine.h"
#include "coherence/footprint.h"

#include <inttypes.h>

enum { MOST_DOOMED_BYTES = 24 << 20, MOST_DOOMED_FIELDS = 1024, MEBIBYTE = 1 << 20 };

/* Frees what is left of the destroyed fields whose memory has gone. If they hold much, it first
 * waits for the oldest, so that a program that never waits cannot pile them up. */
static void bury_fields(vs_runtime *runtime) {
    vs_exec *exec = &runtime->exec;
    size_t buried = 0;
    for (; buried < runtime->doomed.count; buried++) {
        vs_doomed doomed = runtime->doomed.items[buried];
        vs_field *field = doomed.field;
        if (runtime->doomed_bytes > MOST_DOOMED_BYTES ||
            runtime->doomed.count - buried > MOST_DOOMED_FIELDS)
            vs__exec_wait_for(exec, doomed.step);
        if (!vs__exec_finished(exec, doomed.step)) break;
        runtime->doomed_bytes -= field->storage->bytes;
        vs__map_remove(&runtime->fields, field->id);
        vs__field_release(field);
    }
    if (buried == 0) return;
    runtime->doomed.count -= buried;
    memmove(runtime->doomed.items, runtime->doomed.items + buried,
            runtime->doomed.count * sizeof(vs_doomed));
}

static void check_room(vs_call *call, const vs_region *root, const char *name, size_t size) {
    double bytes = (double)vs__set_volume(root->points) * (double)size,
           machine = vs__machine_bytes();
    if (bytes > machine * call->forest->ranks)
        vs__refuse(call, VS_ERROR_MEMORY,
                   "field '%s' is too big: it needs %.0f MiB of memory, and %s %.0f MiB", name,
                   bytes / MEBIBYTE,
                   call->forest->ranks > 1 ? "each rank has at most" : "the machine has",
                   machine / MEBIBYTE);
}

static vs_field *create_field(vs_call *call, vs_region *root, const char *name, vs_type type,
                              size_t size, size_t alignment) {
    vs_runtime *runtime = call->runtime;
    vs__need(call, root, "the root");
    vs__need(call, name, "the name");
    if (!root->as_root)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "field '%s' needs a root, but was given a subregion of '%s'", name,
                   vs__root_name(root));
    check_room(call, root, name, size);
    vs__note(call, vs__mix(root->id, size << 8 | type));
    bury_fields(runtime);

    vs_field *field = vs__field_create(root, name, type, size, alignment);
    field->storage = VS_NEW(&runtime->heap, vs_storage);
    field->storage_bytes = sizeof(vs_storage);
    vs__map_put(&runtime->heap, &runtime->fields, field->id, field);
    if (!vs__storage_map(field->storage, root->as_root->bounds, size, alignment, field->id))
        vs__refuse(call, VS_ERROR_MEMORY,
                   "out of memory: cannot reserve %zu bytes of addresses for field '%s'",
                   field->storage->bytes, name);
    field->dependences =
        vs__analysis_create(runtime->settings.analysis, root, &runtime->dependences.horizon);
    VS_PUSH(&runtime->heap, root->as_root->fields, field);
    if (runtime->net.transport) vs__footprint_add_field(&runtime->coherence, field);
    return field;
}

vs_field *vs_field_create(vs_region *root, const char *name, vs_type type) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(root), VS_MAKES, NULL);
    size_t size = vs__type_size(type);
    if (size == 0)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "type %d is not a number type; other elements need vs_field_create_sized",
                   (int)type);
    vs_field *field = create_field(&call, root, name, type, size, size);
    return vs__leave(&call), field;
}

vs_field *vs_field_create_sized(vs_region *root, const char *name, size_t size, size_t alignment) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(root), VS_MAKES, NULL);
    if (size > VS_MAX_BYTES)
        vs__refuse(&call, VS_ERROR_LIMIT, "the element size, %zu, is past the limit of %" PRId64,
                   size, VS_MAX_BYTES);
    if (alignment > VS_MAX_ALIGNMENT)
        vs__refuse(&call, VS_ERROR_LIMIT, "the alignment, %zu, is past the limit of %d", alignment,
                   VS_MAX_ALIGNMENT);
    if (alignment == 0 || alignment & (alignment - 1))
        vs__refuse(&call, VS_ERROR_ARGUMENT, "the alignment, %zu, is not a power of two",
                   alignment);
    if (size == 0 || size % alignment)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the element size, %zu, is not a positive multiple of the alignment, %zu", size,
                   alignment);
    vs_field *field = create_field(&call, root, name, VS_BYTES, size, alignment);
    return vs__leave(&call), field;
}

static void take_off_root(vs_field *field) {
    vs_root *root = field->root->as_root;
    size_t at = root->fields.count - 1;
    while (root->fields.items[at] != field) at--;
    root->fields.count--;
    memmove(root->fields.items + at, root->fields.items + at + 1,
            (root->fields.count - at) * sizeof(vs_field *));
}

void vs_field_destroy(vs_field *field) {
    if (!field) return;
    vs_release(field);
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, );
    vs_runtime *runtime = call.runtime;
    VS_RESERVE(&runtime->heap, runtime->doomed, 1);
    vs__launch_for(&call, VS_TO_DESTROY, field, field->root, VS_WRITE);
    VS_PUSH(&runtime->heap, runtime->doomed,
            (vs_doomed){field, runtime->exec.sched.window.next - 1});
    runtime->doomed_bytes += field->storage->bytes;
    field->destroyed = true;
    field->dependences->algorithm->destroy(field->dependences);
    vs__copies_destroy(field);
    take_off_root(field);
    if (runtime->net.transport) vs__footprint_remove_field(field);
    vs__leave(&call);
}
