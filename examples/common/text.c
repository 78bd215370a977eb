#include "common/text.h"

#include "common/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { READ_SIZE = 1 << 16, BUFFER_SIZE = TEXT_MAX_LINE + 2 * READ_SIZE };

bool text_fail(text_file *text, const char *format, ...) {
    if (!text_ok(text)) return false;
    char cause[TEXT_ERROR_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* The cause may quote the file, which must not steer the terminal. */
    for (char *c = cause; *c; c++)
        if (!isprint((unsigned char)*c)) *c = '?';

    char line[32] = "";
    if (text->line > 0) snprintf(line, sizeof line, ":%" PRId64, text->line);
    snprintf(text->error, sizeof text->error, "%.460s%s: %s", text->path, line, cause);
    return false;
}

/* Keeps the unread bytes and appends more, with a NUL after them. False if none came. */
static bool refill(text_file *text) {
    size_t kept = (size_t)(text->end - text->unread);
    memmove(text->buffer, text->unread, kept);
    size_t added = fread(text->buffer + kept, 1, READ_SIZE, text->stream);
    text->unread = text->buffer;
    text->end = text->buffer + kept + added;
    *text->end = '\0';
    if (ferror(text->stream)) return text_fail(text, "cannot read: %s", strerror(errno));
    return added > 0;
}

bool text_open(text_file *text, const char *path, char comment) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *text = (text_file){.path = path, .size = -1, .comment = comment, .stream = fopen(path, "rb")};
    if (text->stream) text->buffer = malloc(BUFFER_SIZE);
    if (!text->buffer) return text_fail(text, "cannot open: %s", strerror(errno));

    struct stat status;
    if (fstat(fileno(text->stream), &status) == 0 && S_ISREG(status.st_mode))
        text->size = status.st_size;
    text->unread = text->end = text->buffer;
    refill(text);
    if (strncmp(text->unread, byte_order_mark, strlen(byte_order_mark)) == 0)
        text->unread += strlen(byte_order_mark);
    return text_ok(text);
}

void text_close(text_file *text) {
    if (text->stream) fclose(text->stream);
    free(text->buffer);
    text->stream = NULL;
    text->buffer = text->unread = text->end = text->cursor = NULL;
}

static bool refuse_binary(text_file *text) {
    return text_fail(text, "not plain text: if the file is compressed, unpack it; if it is "
                           "UTF-16, save it as UTF-8");
}

const char *text_next_part(text_file *text, size_t *length) {
    if (text_ok(text) && text->end - text->unread < 2) refill(text);
    if (!text_ok(text) || text->unread == text->end) return NULL;
    if (!text->mid_line) text->line++;
    const char *part = text->unread;
    *length = strcspn(part, "\r\n");
    char *end = text->unread += *length;
    if (*end == '\0' && end < text->end) return refuse_binary(text), NULL;
    /* An ending in the buffer's last byte waits for the next call, in case of CR LF. */
    text->mid_line = *length > 0 && end + 1 >= text->end;
    if (!text->mid_line) text->unread += 1 + (end[0] == '\r' && end[1] == '\n');
    return part;
}

/* The length of the next line. The byte after its end is brought in too, in case of CR LF. */
static size_t measure_line(text_file *text) {
    for (;;) {
        size_t length = strcspn(text->unread, "\r\n");
        if (text->unread + length + 1 < text->end || length > TEXT_MAX_LINE) return length;
        if (!refill(text)) return length;
    }
}

static bool read_line(text_file *text) {
    text->cursor = NULL;
    if (!text_ok(text)) return false;
    size_t length = measure_line(text);
    if (text->unread == text->end || !text_ok(text)) return false;
    text->line++;
    char *end = text->unread + length;
    if (length > TEXT_MAX_LINE)
        return text_fail(text, "the line is longer than the limit of %d bytes", TEXT_MAX_LINE);
    if (*end == '\0' && end < text->end) return refuse_binary(text);
    text->cursor = text->unread;
    text->unread = end + (end < text->end) + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return true;
}

bool text_next_line(text_file *text) {
    while (read_line(text))
        if (text_has_word(text)) return true;
    return false;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

bool text_has_word(text_file *text) {
    if (!text->cursor || !text_ok(text)) return false;
    char *next = text->cursor;
    while (is_blank(*next)) next++;
    text->cursor = next;
    return *next != '\0' && *next != text->comment;
}

const char *text_word(text_file *text) {
    if (!text_has_word(text)) return NULL;
    char *word = text->cursor;
    char *end = word;
    while (*end != '\0' && !is_blank(*end)) end++;
    text->cursor = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool text_integer(text_file *text, const char *what, int64_t min, int64_t max, int64_t *value) {
    const char *word = text_word(text);
    if (!word) return text_fail(text, "%s is missing", what);
    if (!parse_integer(word, value))
        return text_fail(text, "%s '%.40s' is not a whole number", what, word);
    if (*value >= min && *value <= max) return true;
    return text_fail(text, "%s %.40s is out of range (%" PRId64 " to %" PRId64 ")", what, word, min,
                     max);
}

bool text_number(text_file *text, const char *what, double *value) {
    const char *word = text_word(text);
    if (!word) return text_fail(text, "%s is missing", what);
    return parse_real(word, value) || text_fail(text, "%s '%.40s' is not a number", what, word);
}

bool text_real(text_file *text, const char *what, double *value) {
    if (!text_number(text, what, value)) return false;
    return isfinite(*value) || text_fail(text, "%s is not finite", what);
}

bool text_end_line(text_file *text) {
    const char *word = text_word(text);
    return word ? text_fail(text, "unexpected '%.40s' at the end of the line", word)
                : text_ok(text);
}
