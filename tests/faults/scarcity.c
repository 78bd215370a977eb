#include "scarcity.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

static _Atomic int64_t left = INT64_MAX;
static atomic_bool lasting;
static _Atomic int64_t blocks, mapped_bytes, threads;

void refuse_after(int64_t granted, bool for_good) {
    lasting = for_good;
    left = granted;
}

bool stop_refusing(void) { return atomic_exchange(&left, INT64_MAX) < 0; }

holdings held(void) { return (holdings){blocks, mapped_bytes, threads}; }

static bool refuses(void) {
    int64_t had = atomic_fetch_sub_explicit(&left, 1, memory_order_relaxed);
    if (had > 0 || (had < 0 && !lasting)) return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block) {
    atomic_fetch_add_explicit(&blocks, block != NULL, memory_order_relaxed);
    return block;
}

static int64_t whole_pages(size_t bytes) {
    int64_t page = sysconf(_SC_PAGESIZE);
    return ((int64_t)bytes + page - 1) / page * page;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);
void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *at, size_t size);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __real_pthread_join(pthread_t thread, void **result);

void *__wrap_malloc(size_t size) { return refuses() ? NULL : counted(__real_malloc(size)); }

void *__wrap_calloc(size_t count, size_t size) {
    return refuses() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (block == NULL) return __wrap_malloc(size);
    return refuses() ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return refuses() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    int error = refuses() ? ENOMEM : __real_posix_memalign(block, alignment, size);
    if (error == 0) counted(*block);
    return error;
}

void __wrap_free(void *block) {
    atomic_fetch_sub_explicit(&blocks, block != NULL, memory_order_relaxed);
    __real_free(block);
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    void *mapped = refuses() ? MAP_FAILED : __real_mmap(at, size, protection, flags, file, offset);
    if (mapped != MAP_FAILED && (flags & MAP_FIXED) == 0) mapped_bytes += whole_pages(size);
    return mapped;
}

int __wrap_munmap(void *at, size_t size) {
    mapped_bytes -= whole_pages(size);
    return __real_munmap(at, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    int error = refuses() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
    threads += error == 0;
    return error;
}

int __wrap_pthread_join(pthread_t thread, void **result) {
    threads--;
    return __real_pthread_join(thread, result);
}
