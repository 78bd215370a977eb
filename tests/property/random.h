/* Seeded random numbers. Every choice in a program comes from these, so a seed repeats it. */
#ifndef PROPERTY_RANDOM_H
#define PROPERTY_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* SplitMix64's finaliser, over two words. */
static inline uint64_t scramble(uint64_t a, uint64_t b) {
    uint64_t z = a + (b + 1) * UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30U)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27U)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31U);
}

static inline uint64_t roll_bits(dice *dice) {
    dice->state = scramble(dice->state, 0);
    return dice->state;
}

/* A number from 0 up to, and not including, `bound`. */
static inline int roll_below(dice *dice, int bound) {
    uint64_t bits = roll_bits(dice);
    return bound > 1 ? (int)(bits % (uint64_t)bound) : 0;
}

/* A number from lo to hi, both included. */
static inline int roll_between(dice *dice, int lo, int hi) {
    return lo + roll_below(dice, hi - lo + 1);
}

static inline bool roll_percent(dice *dice, int percent) { return roll_below(dice, 100) < percent; }

/* Separate dice, so that how often they are rolled does not change the later rolls of these. */
static inline dice fork_dice(dice *parent) { return (dice){scramble(roll_bits(parent), 1)}; }

#endif
