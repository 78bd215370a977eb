#include "geometry/sort.h"

enum { FEW_RECORDS = 24, MOST_DIGIT_BITS = 11 };

/* Each sort gets its own copy of these, in which the record size is a constant. */
#define SPECIALISED __attribute__((always_inline)) static inline

SPECIALISED int64_t key_of(const char *records, size_t index, size_t size) {
    int64_t key;
    memcpy(&key, records + index * size, sizeof key);
    return key;
}

SPECIALISED void insertion_sort(const char *from, char *to, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && key_of(to, at - 1, size) > key_of(from, i, size); at--)
            memcpy(to + at * size, to + (at - 1) * size, size);
        memcpy(to + at * size, from + i * size, size);
    }
}

SPECIALISED void sort_by_digit(const char *from, char *to, size_t count, size_t size,
                               uint64_t least, int shift, int bits) {
    size_t starts[(1 << MOST_DIGIT_BITS) + 1], mask = ((size_t)1 << bits) - 1;
    memset(starts, 0, (mask + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[((((uint64_t)key_of(from, i, size) - least) >> shift) & mask) + 1]++;
    for (size_t digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++) {
        size_t digit = (((uint64_t)key_of(from, i, size) - least) >> shift) & mask;
        memcpy(to + starts[digit]++ * size, from + i * size, size);
    }
}

static int bits_in(uint64_t value) { return 64 - __builtin_clzll(value | 1); }

SPECIALISED void sort(vs_heap *heap, char *records, size_t count, size_t size) {
    size_t sorted = 1;
    while (sorted < count && key_of(records, sorted - 1, size) <= key_of(records, sorted, size))
        sorted++;
    if (sorted >= count) return;

    int64_t least = key_of(records, 0, size), most = key_of(records, sorted - 1, size);
    for (size_t i = sorted; i < count; i++) {
        least = VS_LEAST(least, key_of(records, i, size));
        most = VS_MOST(most, key_of(records, i, size));
    }
    int bits = bits_in((uint64_t)most - (uint64_t)least);
    int widest = VS_LEAST(bits_in(count), MOST_DIGIT_BITS);
    int passes = count <= FEW_RECORDS ? 1 : (bits + widest - 1) / widest;
    int digit = (bits + passes - 1) / passes;

    char *spare = vs__allocate(heap, count * size), *from = records, *to = spare;
    for (int pass = 0; pass < passes; pass++) {
        if (count <= FEW_RECORDS)
            insertion_sort(from, to, count, size);
        else
            sort_by_digit(from, to, count, size, (uint64_t)least, pass * digit, digit);
        char *filled = to;
        to = from;
        from = filled;
    }
    if (from != records) memcpy(records, from, count * size);
    vs__free(heap, spare, count * size);
}

void vs__sort_records(vs_heap *heap, void *records, size_t count, size_t size) {
    switch (size) {
    case sizeof(int64_t): sort(heap, records, count, sizeof(int64_t)); break;
    case 2 * sizeof(int64_t): sort(heap, records, count, 2 * sizeof(int64_t)); break;
    case 3 * sizeof(int64_t): sort(heap, records, count, 3 * sizeof(int64_t)); break;
    default: sort(heap, records, count, size);
    }
}
