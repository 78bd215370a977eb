#include "report/formats.h"

#include "report/reasons.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_PRINT = 512, REASON_SIZE = 512 };

typedef struct writer {
    vs_heap *heap;
    vs_bytes *out;
} writer;

VS_PRINTF(2, 3) static void print(writer to, const char *format, ...) {
    va_list values;
    VS_RESERVE(to.heap, *to.out, LONGEST_PRINT);
    va_start(values, format);
    to.out->count +=
        (size_t)vsnprintf(to.out->items + to.out->count, LONGEST_PRINT, format, values);
    va_end(values);
}

/* The length of the UTF-8 character here, or 0 if there is none. */
static size_t character_length(const unsigned char *text) {
    size_t length = *text < 0x80   ? 1
                    : *text < 0xC2 ? 0
                    : *text < 0xE0 ? 2
                    : *text < 0xF0 ? 3
                    : *text < 0xF5 ? 4
                                   : 0;
    for (size_t i = 1; i < length; i++)
        if (text[i] >> 6 != 2) return 0;
    return length;
}

/* Users' text, inside quotes. JSON here also sits in a page, where '<' could end its script; DOT
 * has no numeric escapes, but takes entities. */
static void print_text(writer to, const char *text, bool dot) {
    for (const unsigned char *next = (const unsigned char *)text; next && *next;) {
        size_t length = character_length(next);
        if (length == 0 || (dot && *next < ' '))
            print(to, "?");
        else if (*next == '"' || *next == '\\')
            print(to, "\\%c", *next);
        else if (*next < ' ' || *next == '<' || *next == '&')
            print(to, dot ? "&#%d;" : "\\u%04x", *next);
        else
            vs__append(to.heap, to.out, next, length);
        next += VS_MOST(length, 1);
    }
}

static const char *kind_name(vs_step_kind kind) {
    switch (kind) {
    case VS_STEP_TASK: break;
    case VS_STEP_FOLD: return "(fold)";
    case VS_STEP_DROP: return "(drop)";
    case VS_STEP_SEND: return "(send)";
    case VS_STEP_RECEIVE: return "(receive)";
    case VS_STEP_GATE: return "(inputs)";
    case VS_STEP_JOIN: return "(readers)";
    case VS_STEP_COMBINE: return "(future)";
    case VS_STEP_TRIM: return "(trim)";
    case VS_STEP_UNMAP: return "(unmap)";
    }
    return "(task)";
}

static const char *step_name(const vs_recording *recording, const vs_noted_step *step) {
    return step->kind == VS_STEP_TASK ? recording->sites.items[step->site].name
                                      : kind_name(step->kind);
}

/* ---- The page's data: see page.html for how it is read ---- */

/* Numbers each distinct reason as it is first met, and writes its text. */
static int64_t reason_number(writer texts, vs_map *numbers, vs_reason reason) {
    uint64_t key = vs__hash(&reason, sizeof reason);
    int64_t *number = vs__map_get(numbers, key);
    if (number) return *number;
    char text[REASON_SIZE];
    vs__reason_text(reason, text, sizeof text);
    print(texts, "%s\"", numbers->count ? "," : "");
    print_text(texts, text, false);
    print(texts, "\"");
    vs__map_put(texts.heap, numbers, key, number = VS_NEW(texts.heap, int64_t));
    return *number = (int64_t)numbers->count - 1;
}

static void write_page_part(vs_recording *recording, vs_bytes *out) {
    vs_bytes reasons = {0};
    vs_map numbers = {0};
    writer to = {recording->exec->forest->heap, out}, texts = {to.heap, &reasons};
    print(to,
          "{\"workers\":%d,\"launches\":%" PRId64 ",\"replayed\":%" PRId64 ",\"launching\":%" PRId64
          ",\"sites\":[",
          recording->exec->sched.count, recording->launches, recording->replayed,
          recording->launching);
    VS_EACH (const vs_site, site, recording->sites) {
        print(to, "%s{\"name\":\"", site == recording->sites.items ? "" : ",");
        print_text(to, site->name, false);
        print(to, "\",\"file\":\"");
        print_text(to, site->file, false);
        print(to, "\",\"line\":%d,\"chain\":%" PRId64 ",\"tasks\":%" PRId64 "}", site->line,
              site->chain, site->chain_tasks);
    }
    print(to, "],\"kinds\":[");
    for (vs_step_kind kind = VS_STEP_TASK; kind <= VS_STEP_UNMAP; kind++)
        print(to, "%s\"%s\"", kind == VS_STEP_TASK ? "" : ",", kind_name(kind));
    print(to, "],\"steps\":[");
    for (size_t i = 0; i < recording->steps.count; i++) {
        const vs_noted_step *step = &recording->steps.items[i];
        int64_t awaited = vs__waited_for(recording, i);
        int64_t reason =
            awaited < 0 ? 0
                        : reason_number(texts, &numbers, vs__reason(recording, (size_t)awaited, i));
        print(to,
              "%s%d,%" PRIu32 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%d,%" PRId64 ",%" PRId64
              ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%zu",
              i ? "," : "", step->kind, step->site, step->launch, step->piece, step->bytes,
              step->worker, step->start, step->end - step->start, step->finish - step->end,
              awaited < 0 ? 0 : (int64_t)i - awaited, reason, step->launched_after);
    }
    print(to, "],\"reasons\":[");
    vs__append(to.heap, out, reasons.items, reasons.count);
    print(to, "]}");
    VS_DISCARD(to.heap, reasons);
}

/* The page ends inside the script element that holds its data. */
__asm__(".pushsection .rodata\n"
        ".hidden vs__page_text\n"
        ".global vs__page_text\n"
        "vs__page_text: .incbin \"report/page.html\"\n"
        ".asciz \"<script id=\\\"data\\\" type=\\\"application/json\\\">[\"\n"
        ".popsection");
extern const char vs__page_text[] __attribute__((visibility("hidden")));

const vs_format vs__page_format = {vs__page_text, ",\n", "]</script>\n", write_page_part};

/* ---- Chrome's trace format ---- */

static void write_trace_part(vs_recording *recording, vs_bytes *out) {
    writer to = {recording->exec->forest->heap, out};
    int rank = recording->exec->forest->rank;
    print(to, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"rank %d\"}}",
          rank, rank);
    VS_EACH (const vs_noted_step, step, recording->steps) {
        bool is_message = step->kind == VS_STEP_SEND || step->kind == VS_STEP_RECEIVE;
        int64_t length = step->end - step->start;
        print(to, ",\n{\"ph\":\"X\",\"name\":\"");
        print_text(to, step_name(recording, step), false);
        /* The exponent gives microseconds, with no decimal point for a locale to change. */
        print(to,
              "\",\"pid\":%d,\"tid\":%d,\"ts\":%" PRId64 "e-3,\"dur\":%" PRId64
              "e-3,\"args\":{\"launch\":%" PRId64 ",\"%s\":%" PRId64,
              rank, step->worker, step->start, length, step->launch, is_message ? "peer" : "piece",
              step->piece);
        if (is_message) print(to, ",\"bytes\":%" PRId64, step->bytes);
        print(to, "}}");
    }
}

const vs_format vs__trace_format = {"{\"traceEvents\":[\n", ",\n", "\n]}\n", write_trace_part};

/* ---- DOT ---- */

/* The n-th send from one rank to another is the n-th receive there, so both name one node. */
static void print_message(writer to, vs_map *counts, int rank, size_t index,
                          const vs_noted_step *step) {
    uint64_t key = (uint64_t)step->piece * 2 + (step->kind == VS_STEP_SEND);
    int64_t *count = vs__map_get(counts, key);
    if (!count) vs__map_put(to.heap, counts, key, count = VS_NEW(to.heap, int64_t));
    if (step->kind == VS_STEP_SEND)
        print(to,
              "  m%d_%" PRId64 "_%" PRId64 " [label=\"%" PRId64
              " bytes\", shape=plaintext];\n  s%d_%zu -> m%d_%" PRId64 "_%" PRId64 ";\n",
              rank, step->piece, *count, step->bytes, rank, index, rank, step->piece, *count);
    else
        print(to, "  m%" PRId64 "_%d_%" PRId64 " -> s%d_%zu;\n", step->piece, rank, *count, rank,
              index);
    ++*count;
}

static void write_graph_part(vs_recording *recording, vs_bytes *out) {
    writer to = {recording->exec->forest->heap, out};
    int rank = recording->exec->forest->rank;
    vs_map counts = {0};
    for (size_t i = 0; i < recording->steps.count; i++) {
        const vs_noted_step *step = &recording->steps.items[i];
        if (step->launch == VS_SPAWNED) continue;
        print(to, "  s%d_%zu [label=\"", rank, i);
        print_text(to, step_name(recording, step), true);
        if (step->kind == VS_STEP_TASK) print(to, "[%" PRId64 "]", step->piece);
        print(to, "\\nlaunch %" PRId64 ", rank %d\"%s];\n", step->launch, rank,
              step->kind == VS_STEP_TASK ? "" : ", shape=ellipse");
        if (step->kind == VS_STEP_SEND || step->kind == VS_STEP_RECEIVE)
            print_message(to, &counts, rank, i, step);
        for (size_t edge = vs__first_predecessor(recording, i); edge < step->predecessors_end;
             edge++) {
            uint64_t earlier = recording->predecessors.items[edge];
            const vs_field *field = vs__reason(recording, earlier, i).field;
            print(to, "  s%d_%" PRIu64 " -> s%d_%zu [label=\"", rank, earlier, rank, i);
            print_text(to, field ? field->name : "", true);
            print(to, "\"];\n");
        }
    }
}

const vs_format vs__graph_format = {"digraph tasks {\n  node [shape=box];\n", "", "}\n",
                                    write_graph_part};
