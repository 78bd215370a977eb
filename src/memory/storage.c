#include "memory/storage.h"

#include "base/machine.h"
#include "geometry/order.h"

#include <sys/mman.h>
#include <unistd.h>

enum { STAGGER_BYTES = 17 * 64, STAGGER_PLACES = 61 };

/* Linux starts a mapping of whole huge pages at the start of one. */
static size_t mapped_bytes(size_t bytes) {
    return bytes < VS_HUGE_PAGE ? bytes : vs__round_up(bytes, VS_HUGE_PAGE);
}

void *vs__reserve(size_t bytes) {
    void *mapping = mmap(NULL, mapped_bytes(bytes), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void vs__unreserve(void *mapping, size_t bytes) {
    if (mapping) munmap(mapping, mapped_bytes(bytes));
}

bool vs__storage_map(vs_storage *storage, vs_box bounds, size_t size, size_t alignment,
                     uint64_t number) {
    size_t bytes = size, offset = vs__round_up(number % STAGGER_PLACES * STAGGER_BYTES, alignment);
    for (int axis = 0; axis < bounds.dims; axis++)
        bytes *= (size_t)(bounds.hi[axis] - bounds.lo[axis]);
    *storage = (vs_storage){.bytes = offset + VS_MOST(bytes, 1)};
    storage->mapping = vs__reserve(storage->bytes);
    if (!storage->mapping) return false;
    storage->memory = vs__memory_over(storage->mapping + offset, size, bounds);
    return true;
}

void vs__storage_unmap(vs_storage *storage) {
    vs__unreserve(storage->mapping, storage->bytes);
    storage->mapping = NULL;
}

/* Applies the advice to the pages inside each stretch of memory that the points fill. */
static void advise(const vs_storage *storage, const vs_set *points, size_t page, int advice) {
    const vs_memory *memory = &storage->memory;
    if ((size_t)vs__set_volume(points) * memory->size < page) return;
    char *start = vs__contiguous(memory, points), *end = start;
    if (start)
        end += (size_t)points->volume * memory->size;
    else
        for (vs_rows row = vs__rows(points); vs__next_row(&row);) {
            char *run = vs__memory_at(memory, row.start, points->dims);
            if (start && run != end) vs__advise_inside(start, (size_t)(end - start), page, advice);
            if (run != end) start = run;
            end = run + (size_t)row.length * memory->size;
        }
    if (start) vs__advise_inside(start, (size_t)(end - start), page, advice);
}

void vs__storage_trim(const vs_storage *storage, const vs_set *points) {
    advise(storage, points, (size_t)sysconf(_SC_PAGESIZE), MADV_DONTNEED);
}

void vs__storage_advise(const vs_storage *storage, const vs_set *points) {
    size_t stagger = (size_t)(storage->memory.data - storage->mapping);
    if (stagger + (size_t)vs__set_volume(points) * storage->memory.size == storage->bytes)
        vs__advise_inside(storage->mapping, storage->bytes, VS_HUGE_PAGE, MADV_HUGEPAGE);
    else
        advise(storage, points, VS_HUGE_PAGE, MADV_HUGEPAGE);
}

static size_t pages_touched(const vs_memory *layout, const vs_set *points, size_t page) {
    size_t touched = 0, counted = 0; /* the pages below `counted` are done */
    for (vs_rows row = vs__rows(points); vs__next_row(&row);) {
        size_t start = vs__memory_offset(layout, row.start, points->dims);
        size_t end = (start + (size_t)row.length * layout->size + page - 1) / page;
        touched += end - VS_MOST(start / page, counted);
        counted = end;
    }
    return touched;
}

bool vs__advise_scattered(char *start, const vs_memory *layout, size_t bytes,
                          const vs_set *points) {
    if (bytes < 2 * VS_HUGE_PAGE) return false;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), most = bytes / page / 5 * 4;
    size_t at_best = points->count + (size_t)points->volume * layout->size / page;
    if (at_best < most || pages_touched(layout, points, page) < most) return false;
    vs__advise_inside(start, bytes, VS_HUGE_PAGE, MADV_HUGEPAGE);
    return true;
}
