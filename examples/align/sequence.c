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
    bool named; /* a '>' line has been seen */
} reader;

static void append(reader *reader, int letter) {
    sequence *sequence = &reader->sequence;
    if (sequence->length == FASTA_MAX_LETTERS) {
        text_fail(&reader->text, "more letters than the limit of %" PRId64, FASTA_MAX_LETTERS);
        return;
    }
    if (sequence->length == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 1024;
        char *grown = realloc(sequence->letters, (size_t)reader->capacity);
        if (!grown) {
            text_fail(&reader->text, "not enough memory for the sequence");
            return;
        }
        sequence->letters = grown;
    }
    sequence->letters[sequence->length++] = (char)toupper(letter);
}

static void skip_line(text_file *text) {
    int byte;
    do byte = text_byte(text);
    while (byte != '\n' && byte != EOF);
}

static void read_name(reader *reader) {
    if (reader->named)
        text_fail(&reader->text, "a second sequence starts here; give each one a file of its own");
    else if (reader->sequence.length > 0)
        text_fail(&reader->text,
                  "there is text above the '>' line; remove it, or start it with ';'");
    reader->named = true;
    skip_line(&reader->text);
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

static void read_letters(reader *reader) {
    bool line_begun = false;
    for (int byte; (byte = text_byte(&reader->text)) != EOF;) {
        if (isspace(byte)) {
            line_begun = line_begun && byte != '\n';
        } else if (byte == '>' && !line_begun) {
            read_name(reader);
        } else if (byte == ';' && !line_begun) {
            skip_line(&reader->text);
        } else if (isalpha(byte) || byte == '*') { /* a protein's stop */
            append(reader, byte);
            line_begun = true;
        } else {
            refuse_byte(&reader->text, byte);
        }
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
