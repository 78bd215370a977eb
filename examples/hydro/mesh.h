/* The three meshes and their numbering, as formulas: any rank can work out any piece alone.
 *
 * Zones form a grid, and zone (i, j) lies between the sites (i, j) and (i + 1, j + 1). A site holds
 * one point, or two inside a hex mesh; the bottom row of a pie's sites is one point, the origin.
 *
 * Pieces are blocks of the grid. Zones and their sides are numbered piece by piece. So are points,
 * in two series: first those shared between pieces, each listed under the lowest-numbered piece
 * that touches it, and then the private ones. A pie's origin always counts as shared. */
#ifndef HYDRO_MESH_H
#define HYDRO_MESH_H

#include "hydro/plane.h"
#include <viewshed.h>

enum { MAX_CORNERS = 6 };

typedef enum mesh_kind { MESH_RECT, MESH_PIE, MESH_HEX } mesh_kind;

typedef struct mesh {
    mesh_kind kind;
    int64_t zones[2];  /* along each axis */
    double extent[2];  /* for a pie, the angle in degrees and the radius */
    int64_t pieces[2]; /* along each axis */
} mesh;

/* A rectangle of zones or of sites. */
typedef struct block {
    vs_range i, j;
} block;

typedef struct grid_place {
    int64_t i, j;
} grid_place;

/* A point: the first or the second of a site. */
typedef struct vertex {
    int64_t i, j;
    int which;
} vertex;

/* The series in which a piece has a run of consecutive numbers. */
typedef enum series { ZONES, SIDES, SHARED_POINTS, PRIVATE_POINTS, SERIES_COUNT } series;

typedef struct mesh_piece {
    block zones, owned_sites, private_sites;
    vs_range numbers[SERIES_COUNT];
} mesh_piece;

/* Cuts the mesh into `wanted` pieces, or the most below that which its grid has room for. */
void mesh_cut(mesh *m, int64_t wanted);

int64_t mesh_piece_count(const mesh *m);
mesh_piece mesh_piece_at(const mesh *m, int64_t index);

/* One past the highest number in a series. */
int64_t mesh_end(const mesh *m, series which);

/* Where one of a piece's zones lies, and what users call it: from 1, row by row. */
grid_place mesh_zone_place(const mesh_piece *piece, int64_t zone);
int64_t mesh_deck_number(const mesh *m, grid_place zone);

/* The number of points that belong to a site. */
int mesh_site_points(const mesh *m, int64_t i, int64_t j);

/* Lists a zone's points counter-clockwise, and returns how many there are. */
int mesh_corners(const mesh *m, grid_place zone, vertex corners[MAX_CORNERS]);

vec2 mesh_position(const mesh *m, vertex v);

/* A point's number. Any piece will do as `near`, but the point's owner is quickest. */
int64_t mesh_point_number(const mesh *m, const mesh_piece *near, vertex v);

#endif
