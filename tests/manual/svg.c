#include "svg.h"

#include "common/assertions.h"
#include "common/inspect.h"

#include <stdio.h>

enum { WIDTH = 760, MARGIN = 16, TITLE = 22, CELL = 16 };

/* Okabe and Ito's colours, which stay apart for colour-blind readers. */
static const char *const COLOURS[] = {"#56b4e9", "#e69f00", "#009e73", "#cc79a7"};

static int lines_of(vs_box box) { return box.dims == 2 ? (int)box.hi[0] : 1; }

static int height_of(const picture_row *row) {
    return TITLE + CELL * lines_of(vs_region_bounds(row->root)) + MARGIN;
}

static void draw_piece(FILE *svg, const picture_row *row, int piece, int left, int top) {
    vs_box box = vs_region_bounds(row->root);
    vs_region *points = vs_piece(row->partition, piece);
    int columns = (int)box.hi[box.dims - 1];
    fprintf(svg, "<g transform='translate(%d %d)' fill='#eee'>", left, top);
    for (int cell = 0; cell < lines_of(box) * columns; cell++) {
        int line = cell / columns, column = cell % columns;
        int64_t point[] = {box.dims == 2 ? line : column, column};
        fprintf(svg, "<path d='M%d %dh%dv%dH%dz'", column * CELL, line * CELL, CELL - 1, CELL - 1,
                column * CELL);
        if (region_has(points, point)) fprintf(svg, " fill='%s'", COLOURS[piece]);
        fputs("/>", svg);
        if (row->labels)
            fprintf(svg, "<text x='%d' y='%d' fill='#000'>%c</text>", column * CELL + 4,
                    line * CELL + 12, row->labels[cell]);
    }
    fputs("</g>\n", svg);
}

static void draw_row(FILE *svg, const picture_row *row, int top) {
    fprintf(svg, "<text x='%d' y='%d'><tspan font-weight='bold'>%s</tspan> (%s, %s)</text>\n",
            MARGIN, top + 12, row->title, is_disjoint(row->partition) ? "disjoint" : "aliased",
            is_complete(row->partition) ? "complete" : "incomplete");
    int pieces = (int)vs_partition_pieces(row->partition);
    assert_in_range(pieces, 1, sizeof COLOURS / sizeof *COLOURS);
    for (int piece = 0; piece < pieces; piece++)
        draw_piece(svg, row, piece, MARGIN + piece * (WIDTH - MARGIN) / pieces, top + TITLE);
}

void draw_picture(const char *path, const picture_row *rows) {
    int height = MARGIN;
    for (const picture_row *row = rows; row->title; row++) height += height_of(row);
    FILE *svg = fopen(path, "w");
    assert_non_null(svg);
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            WIDTH, height);
    for (int top = MARGIN; rows->title; top += height_of(rows++)) draw_row(svg, rows, top);
    fputs("</svg>\n", svg);
    assert_int_equal(fclose(svg), 0);
}
