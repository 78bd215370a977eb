#include "check/enclosure.h"

#include "geometry/order.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 8, MOST_MARGIN_BYTES = 1 << 16, JOINED_GAP_PAGES = 16, MOST_SPANS = 256 };
enum { MOST_KEPT = 96, MOST_KEPT_BYTES = 512 << 20 };

static vs_memory lay_out(const vs_set *points, size_t size) {
    vs_box box = vs__set_bounds(points, points->dims);
    int64_t margin = size * MARGIN <= MOST_MARGIN_BYTES ? MARGIN : 1;
    for (int axis = 1; axis < box.dims; axis++) {
        box.lo[axis] -= margin;
        box.hi[axis] += margin;
    }
    /* Along the first axis, closed pages are margin enough. */
    box.lo[0] -= box.dims == 1 ? margin : 1;
    return vs__memory_over(NULL, size, box);
}

static int64_t offset_of(const vs_memory *memory, const int64_t *point, int dims) {
    int64_t offset = 0;
    for (int axis = 0; axis < dims; axis++)
        offset += (point[axis] - memory->lo[axis]) * memory->stride[axis];
    return offset * (int64_t)memory->size;
}

/* Gaps are bridged, more of them if need be, since each span is a mapping to the kernel. */
static void find_spans(vs_heap *heap, vs_ranges *spans, const vs_memory *memory,
                       const vs_set *points) {
    int64_t page = sysconf(_SC_PAGESIZE), size = (int64_t)memory->size;
    int64_t extent = (points->bounds->hi - memory->lo[0]) * memory->stride[0] * size;
    int64_t joined = VS_MOST(JOINED_GAP_PAGES * page, extent / MOST_SPANS);
    spans->count = 0;
    for (size_t i = 0; i < points->count; i++) {
        vs_box box = vs__box_of(points->ranges + i * (size_t)points->dims, points->dims);
        for (int axis = 0; axis < box.dims; axis++) box.hi[axis]--;
        int64_t lo = VS_MOST(offset_of(memory, box.lo, box.dims) - size, 0);
        int64_t hi = offset_of(memory, box.hi, box.dims) + 2 * size;
        if (spans->count == 0 || lo > VS_LAST(*spans).hi + joined)
            VS_PUSH(heap, *spans, (vs_range){lo / page * page, 0});
        if (hi > VS_LAST(*spans).hi) VS_LAST(*spans).hi = (hi + page - 1) / page * page;
    }
}

static vs_enclosure *enclose(vs_heap *heap, vs_enclosures *enclosures, size_t guard_bytes) {
    vs_enclosure *made = VS_NEW(heap, vs_enclosure);
    VS_PUSH(heap, enclosures->all, made);
    VS_EACH (const vs_range, span, enclosures->wanted) VS_PUSH(heap, made->spans, *span);
    size_t bytes = 2 * guard_bytes + (size_t)VS_LAST(made->spans).hi;
    void *mapping =
        mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool mapped = mapping != MAP_FAILED;
    if (mapped)
        *made = (vs_enclosure){mapping, (char *)mapping + guard_bytes, bytes, .spans = made->spans};
    for (const vs_range *span = made->spans.items; mapped && span <= &VS_LAST(made->spans);
         span++) {
        mapped = mprotect(made->start + span->lo, (size_t)(span->hi - span->lo),
                          PROT_READ | PROT_WRITE) == 0;
        enclosures->open_bytes += (size_t)(span->hi - span->lo);
    }
    if (!mapped) vs__raise(heap, VS_ERROR_MEMORY, "out of memory for a private copy");
    return made;
}

static vs_enclosure *find_kept(const vs_enclosures *enclosures, size_t guard_bytes) {
    const vs_ranges wanted = enclosures->wanted;
    VS_EACH (vs_enclosure *, each, enclosures->all) {
        vs_enclosure *kept = *each;
        if (!kept->taken && kept->spans.count == wanted.count &&
            (size_t)(kept->start - kept->mapping) >= guard_bytes &&
            memcmp(kept->spans.items, wanted.items, wanted.count * sizeof(vs_range)) == 0)
            return kept;
    }
    return NULL;
}

vs_enclosure *vs__enclosure_take(vs_heap *heap, vs_enclosures *enclosures, const vs_set *points,
                                 size_t size, size_t guard_bytes, vs_memory *memory) {
    *memory = lay_out(points, size);
    find_spans(heap, &enclosures->wanted, memory, points);
    guard_bytes = vs__round_up(guard_bytes, (size_t)sysconf(_SC_PAGESIZE));
    vs_enclosure *found = find_kept(enclosures, guard_bytes);
    if (!found) found = enclose(heap, enclosures, guard_bytes);
    found->taken = true;
    memory->data = found->start;
    return found;
}

void vs__enclosures_return(vs_heap *heap, vs_enclosures *enclosures, bool unmap) {
    unmap |= enclosures->all.count > MOST_KEPT || enclosures->open_bytes > MOST_KEPT_BYTES;
    VS_EACH (vs_enclosure *, each, enclosures->all) {
        (*each)->taken = false;
        if (!unmap) continue;
        if ((*each)->mapping) munmap((*each)->mapping, (*each)->bytes);
        VS_DISCARD(heap, (*each)->spans);
        VS_DELETE(heap, *each);
    }
    if (unmap) enclosures->all.count = enclosures->open_bytes = 0;
}

char *vs__visit_gaps(const vs_enclosure *enclosure, const vs_memory *memory, const vs_set *points,
                     vs_gap_visitor visit, int byte) {
    vs_rows row = vs__rows(points);
    bool more = vs__next_row(&row);
    VS_EACH (const vs_range, span, enclosure->spans) {
        char *gap = enclosure->start + span->lo, *end = enclosure->start + span->hi, *found;
        for (char *run; more && (run = vs__memory_at(memory, row.start, points->dims)) < end;
             more = vs__next_row(&row)) {
            if (run > gap && (found = visit(gap, (size_t)(run - gap), byte))) return found;
            gap = run + (size_t)row.length * memory->size;
        }
        if (end > gap && (found = visit(gap, (size_t)(end - gap), byte))) return found;
    }
    return NULL;
}

static int64_t floor_quotient(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

vs_point_text vs__address_text(const vs_memory *memory, int dims, const char *address) {
    int64_t point[VS_MAX_DIMS];
    int64_t offset =
        floor_quotient((intptr_t)address - (intptr_t)memory->data, (int64_t)memory->size);
    for (int axis = 0; axis < dims; axis++) {
        int64_t steps = floor_quotient(offset, memory->stride[axis]);
        point[axis] = memory->lo[axis] + steps;
        offset -= steps * memory->stride[axis];
    }
    return vs__point_text(point, dims);
}
