/* Vectors in the plane. The problem is symmetric about the y axis, so x is a radius. */
#ifndef HYDRO_PLANE_H
#define HYDRO_PLANE_H

#include <math.h>

typedef double vec2 __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));
enum { X, Y };

static inline double dot(vec2 a, vec2 b) { return a[X] * b[X] + a[Y] * b[Y]; }
static inline double cross(vec2 a, vec2 b) { return a[X] * b[Y] - a[Y] * b[X]; }
static inline double length(vec2 a) { return sqrt(dot(a, a)); }
static inline vec2 midpoint(vec2 a, vec2 b) { return (a + b) * 0.5; }
static inline vec2 turn_left(vec2 a) { return (vec2){-a[Y], a[X]}; }

/* One instruction each, where fmin and fmax are calls. */
static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline double larger(double a, double b) { return a > b ? a : b; }

#endif
