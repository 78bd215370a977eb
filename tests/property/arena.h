/* Memory that lasts as long as one run of a program. */
#ifndef PROPERTY_ARENA_H
#define PROPERTY_ARENA_H

#include <stddef.h>

/* Zeroed memory for `count` items. Ends the process if there is none. */
void *arena_take(int count, size_t size);
#define NEW(type, count) ((type *)arena_take(count, sizeof(type)))

void arena_clear(void);

/* A list of numbers that grows in the arena. */
typedef struct numbers {
    int *items;
    int count, capacity;
} numbers;

void numbers_add(numbers *list, int number);

#endif
