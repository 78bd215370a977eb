/* Reads a text file as lines of words, in constant memory. It takes any line ending and a UTF-8
 * byte-order mark, and skips blank lines and comments.
 *
 * The first error stays in `error`, as "file:line: cause", and every later call fails. */
#ifndef EXAMPLES_TEXT_H
#define EXAMPLES_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { TEXT_MAX_LINE = 1 << 20, TEXT_ERROR_SIZE = 1024 };

typedef struct text_file {
    const char *path;
    int64_t line;                /* counted from 1 */
    int64_t size;                /* in bytes, or -1 for a pipe */
    char comment;                /* a word that starts with it ends the line; '\0' for none */
    char error[TEXT_ERROR_SIZE]; /* "" while all is well */

    FILE *stream;
    char *buffer, *unread, *end; /* bytes from unread up to end belong to later lines */
    bool mid_line;               /* the last part may not have been its line's last */
    char *cursor;                /* the rest of this line */
} text_file;

/* Call text_close whether or not this succeeds. */
bool text_open(text_file *text, const char *path, char comment);

/* Leaves `error` as it is. */
void text_close(text_file *text);

/* Moves to the next line that has a word. False at the end of the file, and on an error. */
bool text_next_line(text_file *text);

/* The line's next word, valid until the next line, or NULL. */
const char *text_word(text_file *text);

/* Whether the line has another word. */
bool text_has_word(text_file *text);

/* The next word as a number; `what` names it in the error, as in "the row index". A real is
 * finite, while a number may also be "inf" or "nan". */
bool text_integer(text_file *text, const char *what, int64_t min, int64_t max, int64_t *value);
bool text_real(text_file *text, const char *what, double *value);
bool text_number(text_file *text, const char *what, double *value);

/* Fails if the line has another word. */
bool text_end_line(text_file *text);

/* In place of lines and words, for lines of any length: the next stretch of a line, without the
 * ending, until the next call. NULL at the end of the file, and on an error. */
const char *text_next_part(text_file *text, size_t *length);

/* Records an error at the current line, and returns false. */
bool text_fail(text_file *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool text_ok(const text_file *text) { return text->error[0] == '\0'; }

#endif
