/* A field's memory: one range of addresses, reserved once and committed page by page, so pointers
 * never move and a rank pays for the pages that it touches. */
#ifndef VS_MEMORY_STORAGE_H
#define VS_MEMORY_STORAGE_H

#include "memory/kernels.h"

typedef struct vs_storage {
    vs_memory memory;
    char *mapping; /* NULL once unmapped */
    size_t bytes;
    bool advised; /* about huge pages */
} vs_storage;

/* Zeroed pages that cost nothing until touched. NULL if there are not that many addresses. */
void *vs__reserve(size_t bytes);
void vs__unreserve(void *mapping, size_t bytes);

/* `number` staggers fields, so that a point of each does not fall in one cache set. */
bool vs__storage_map(vs_storage *storage, vs_box bounds, size_t size, size_t alignment,
                     uint64_t number);
void vs__storage_unmap(vs_storage *storage);

/* Gives back the pages that hold nothing but these points, which then read as zero. */
void vs__storage_trim(const vs_storage *storage, const vs_set *points);

/* Asks for huge pages where these points fill them. */
void vs__storage_advise(const vs_storage *storage, const vs_set *points);

/* Asks for huge pages over `bytes` from `start` if the points touch most of its ordinary pages
 * anyway, and says whether it did. */
bool vs__advise_scattered(char *start, const vs_memory *layout, size_t bytes, const vs_set *points);

#endif
