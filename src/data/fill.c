/* Setting points to one value. */
#include "data/where.h"
#include "launch/launch.h"

static int fill(vs_task *task) {
    const vs_memory *memory = vs__task_memory(task, 0);
    vs__fill(memory, vs__task_points(task, 0), vs_task_arguments(task, memory->size));
    return 0;
}

vs_status vs_fill(vs_field *field, vs_where where, const void *value, vs_type type, size_t size) {
    vs_call call;
    vs__abandon_after_error(&field, 1);
    VS_ENTER(call, vs__runtime_of_use(field, where), VS_LAUNCHES, call.status);
    vs__given_use(&call, field, "the field", where);
    vs__need(&call, value, "the value");
    if (!vs__type_fits(field->type, field->size, type, size))
        vs__refuse(&call, VS_ERROR_ARGUMENT, "field '%s' holds %s, but the value is %s",
                   field->name, vs__type_text(field->type, field->size).text,
                   vs__type_text(type, size).text);
    vs__flatten_where(where);
    vs_clause clauses[] = {vs_use(VS_WRITE, field, where, VS_NO_OPERATOR),
                           vs_arguments(value, size)};
    vs__launch(&call,
               &(vs_launch_info){sizeof(vs_launch_info), fill, "vs_fill", NULL, 0, 2, clauses},
               NULL);
    return vs__leave(&call);
}
