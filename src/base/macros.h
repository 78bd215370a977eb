/* Attributes, and comparisons of any two numbers. */
#ifndef VS_BASE_MACROS_H
#define VS_BASE_MACROS_H

#define VS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define VS_COLD __attribute__((cold, noinline))
#define VS_LEAST(a, b) ((a) < (b) ? (a) : (b))
#define VS_MOST(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define VS_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
