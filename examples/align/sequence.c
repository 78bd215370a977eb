#include "align/sequence.h"

#include "common/example.h"
#include "common/random.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

sequence random_sequence(int64_t length, uint64_t seed) {
    sequence made = {example_allocate(length, 1), length};
    random_stream stream = random_for(seed, 0);
    for (int64_t i = 0; i < length; i++) made.letters[i] = "ACGT"[random_below(&stream, 4)];
    return made;
}

/* ---- FASTA ---- */

typedef struct reader {
    text_file text;
    sequence sequence;
    int64_t capacity;
    bool named;                            /* a '>' line has been seen */
    enum { BLANK, LETTERS, SKIPPED } line; /* what this one is, so far */
} reader;

static bool make_room(reader *reader, size_t letters) {
    const int64_t needed = reader->sequence.length + (int64_t)letters;
    if (needed <= reader->capacity) return true;
    char *grown = realloc(reader->sequence.letters, 2 * (size_t)needed);
    if (!grown) return text_fail(&reader->text, "not enough memory for the sequence");
    reader->sequence.letters = grown;
    reader->capacity = 2 * needed;
    return true;
}

static void read_name(reader *reader) {
    if (reader->named)
        text_fail(&reader->text, "a second sequence starts here; give each one a file of its own");
    else if (reader->sequence.length > 0)
        text_fail(&reader->text,
                  "there is text above the '>' line; remove it, or start it with ';'");
    reader->named = true;
}

static void refuse_byte(text_file *text, int byte) {
    if (byte == '-' || byte == '.')
        text_fail(text, "'%c' is a gap of an alignment; give the sequence without gaps", byte);
    else if (byte == '@')
        text_fail(text, "'@' starts a FASTQ record; convert the file to FASTA");
    else if (isprint(byte))
        text_fail(text, "'%c' is not a letter of a sequence", byte);
    else
        text_fail(text, "the byte 0x%02X is not a letter; if the file is compressed, unpack it",
                  (unsigned)byte);
}

static void read_byte(reader *reader, int byte) {
    if (reader->line == SKIPPED || isspace(byte)) return;
    if (reader->line == BLANK && (byte == '>' || byte == ';')) {
        if (byte == '>') read_name(reader);
        reader->line = SKIPPED;
    } else if (isalpha(byte) || byte == '*') { /* a protein's stop */
        reader->sequence.letters[reader->sequence.length++] = (char)toupper(byte);
        reader->line = LETTERS;
    } else {
        refuse_byte(&reader->text, byte);
    }
}

/* Nearly every line is letters alone, and this loop vectorises. False if there was anything else.
 */
static bool copy_in_upper_case(char *restrict to, const char *from, size_t length) {
    uint8_t others = 0;
    for (size_t i = 0; i < length; i++) {
        to[i] = (char)(from[i] & ~('a' - 'A'));
        others |= (uint8_t)(to[i] - 'A') > 'Z' - 'A';
    }
    return !others;
}

static void read_letters(reader *reader) {
    sequence *read = &reader->sequence;
    size_t length = 0;
    for (const char *part;
         (part = text_next_part(&reader->text, &length)) && make_room(reader, length);) {
        if (length > 0 && reader->line != SKIPPED &&
            copy_in_upper_case(read->letters + read->length, part, length)) {
            read->length += (int64_t)length;
            reader->line = LETTERS;
        } else {
            for (size_t i = 0; i < length; i++) read_byte(reader, (unsigned char)part[i]);
        }
        if (read->length > FASTA_MAX_LETTERS)
            text_fail(&reader->text, "more letters than the limit of %" PRId64, FASTA_MAX_LETTERS);
        if (!reader->text.mid_line) reader->line = BLANK;
    }
}

bool fasta_read(const char *path, sequence *result, char error[TEXT_ERROR_SIZE]) {
    reader reader = {0};
    if (text_open(&reader.text, path, '\0')) read_letters(&reader);
    if (reader.sequence.length == 0) text_fail(&reader.text, "the file holds no sequence");
    text_close(&reader.text);

    bool ok = text_ok(&reader.text);
    memcpy(error, reader.text.error, TEXT_ERROR_SIZE);
    if (!ok) free(reader.sequence.letters);
    *result = ok ? reader.sequence : (sequence){0};
    return ok;
}
