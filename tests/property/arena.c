#include "arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, ALIGNMENT = 16 };

typedef struct block {
    struct block *previous;
    size_t used, size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} block;

static block *newest;

static void add_block(size_t size) {
    block *added = calloc(1, sizeof(block) + size);
    if (added == NULL) {
        perror("property");
        abort();
    }
    added->previous = newest;
    added->size = size;
    newest = added;
}

void *arena_take(int count, size_t size) {
    size_t bytes = ((size_t)count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (newest == NULL || newest->size - newest->used < bytes)
        add_block(bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES);
    newest->used += bytes;
    return newest->bytes + newest->used - bytes;
}

void arena_clear(void) {
    while (newest != NULL) {
        block *previous = newest->previous;
        free(newest);
        newest = previous;
    }
}

void numbers_add(numbers *list, int number) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        int *items = NEW(int, list->capacity);
        if (list->count > 0) memcpy(items, list->items, (size_t)list->count * sizeof(int));
        list->items = items;
    }
    list->items[list->count++] = number;
}
