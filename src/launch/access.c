/* The launching program's own dealings with a field's data. */
#include "launch/runtime.h"

#include <inttypes.h>

static int do_nothing(vs_task *task) {
    (void)task;
    return 0;
}

vs_future *vs__launch_for(vs_call *call, vs_purpose purpose, vs_field *field, vs_region *region,
                          vs_clause_kind privilege) {
    /* The result carries nothing but any failure, to every rank. */
    vs_clause clauses[] = {vs_use(privilege, field, vs_in_region(region), VS_NO_OPERATOR),
                           vs_returns(VS_INT8, VS_OR)};
    bool has_tasks = purpose == VS_TO_ACCESS || purpose == VS_TO_SETTLE;
    vs_launch_info info = {sizeof info, do_nothing, call->name, .clause_count = 1 + has_tasks,
                           .clauses = clauses};
    return vs__launch(call, &info, &(vs_launch_extras){.trusted = true, .purpose = purpose});
}

static void need_region_of(vs_call *call, const vs_field *field, const vs_region *region) {
    vs__need(call, field, "the field");
    vs__need(call, region, "the region");
    if (region->root != field->root)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "field '%s' is of root '%s', but the region is of another root, '%s'",
                   field->name, vs__root_name(field->root), vs__root_name(region));
}

vs_status vs_wait_for(vs_field *field, vs_region *region) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, call.status);
    need_region_of(&call, field, region);
    vs__future_take(&call, vs__launch_for(&call, VS_TO_SETTLE, field, region, VS_READ), NULL);
    return vs__leave(&call);
}

vs_status vs_evict(vs_field *field, vs_region *region) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, call.status);
    need_region_of(&call, field, region);
    vs_exec *exec = &call.runtime->exec;
    vs__launch_for(&call, VS_TO_EVICT, field, region, VS_READ_WRITE);
    if (call.forest->ranks > 1) vs__exec_wait_for(exec, exec->sched.window.next - 1);
    return vs__leave(&call);
}

vs_status vs_access(vs_field *field, vs_region *region, vs_clause_kind privilege, vs_view *view) {
    vs_call call;
    if (view) *view = (vs_view){0};
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, call.status);
    need_region_of(&call, field, region);
    vs__need(&call, view, "the view");
    if (privilege != VS_READ && privilege != VS_READ_WRITE && privilege != VS_WRITE)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the privilege must be VS_READ, VS_READ_WRITE or VS_WRITE");
    if (field->lease.open)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "field '%s' is being accessed already; call vs_release first", field->name);
    *view = vs__memory_view(&field->storage->memory, region->points, region->dims);
    vs__future_take(&call, vs__launch_for(&call, VS_TO_ACCESS, field, region, privilege), NULL);
    field->lease.open = true;
    field->lease.mode = privilege == VS_READ ? VS_MODE_READ : VS_MODE_WRITE;
    vs__set_assign(&field->lease.points, region->points);
    call.runtime->leases++;
    return vs__leave(&call);
}

void vs_release(vs_field *field) {
    if (!field || (!vs__running_task && !field->lease.open)) return;
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, );
    vs__set_assign(&field->lease.points, NULL);
    field->lease.open = false;
    call.runtime->leases--;
    vs__leave(&call);
}

/* A spread partition is judged by its parent, which is all that every rank knows of it. */
static bool touches_lease(vs_geometry *geometry, const vs_declared_use *use) {
    return vs__sets_meet(geometry, use->field->lease.points,
                         use->region ? use->region->points : vs__partition_cover(use->partition));
}

void vs__check_leases(vs_call *call, const vs_shape *shape) {
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++) {
        if (use->field->lease.open && vs__modes_interfere(use->field->lease.mode, use->mode) &&
            touches_lease(&call->forest->geometry, use))
            VS_REFUSE_LAUNCH(call, shape, VS_ERROR_ARGUMENT,
                             "use %td would %s points of field '%s' that the program has access "
                             "to; call vs_release first",
                             use - shape->uses, vs__privilege_name(use->privilege),
                             use->field->name);
    }
}
