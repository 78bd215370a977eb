#include "common/flags.h"

#include "common/numbers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { HELP_COLUMN = 24, CHOICES_SIZE = 128 };

__attribute__((format(printf, 2, 3))) static bool refuse(char *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, FLAGS_ERROR_SIZE, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_operand(const char *word) { return word[0] != '-'; }

static const char *join_choices(const flag *f, char list[CHOICES_SIZE]) {
    list[0] = '\0';
    for (int i = 0; f->choices[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, CHOICES_SIZE - used, "%s%s", i > 0 ? "|" : "", f->choices[i]);
    }
    return list;
}

static bool set_choice(const flag *f, const char *value, char *error) {
    for (int i = 0; f->choices[i]; i++) {
        if (strcmp(f->choices[i], value) != 0) continue;
        *f->choice = i;
        return true;
    }
    char list[CHOICES_SIZE];
    return refuse(error, "%s: '%s' is not one of %s", f->name, value, join_choices(f, list));
}

static bool in_range(const flag *f) {
    if (f->integer) return *f->integer >= f->min && *f->integer <= f->max;
    return f->real && *f->real >= (double)f->min && *f->real <= (double)f->max;
}

static bool set_value(const flag *f, const char *value, char *error) {
    if (value[0] == '\0') return refuse(error, "%s: the value is empty", f->name);
    if (f->choice) return set_choice(f, value, error);
    if (f->path) {
        *f->path = value;
        return true;
    }
    if (f->integer && !parse_integer(value, f->integer))
        return refuse(error, "%s: '%s' is not a whole number", f->name, value);
    if (f->real && !parse_real(value, f->real))
        return refuse(error, "%s: '%s' is not a number", f->name, value);
    if (in_range(f)) return true;
    return refuse(error, "%s: %s is outside the range %" PRId64 " to %" PRId64, f->name, value,
                  f->min, f->max);
}

/* Reads the flag at words[0]. Returns how many words it took, or 0 on an error. */
static int take_flag(const flag *flags, char *const *words, int count, char *error) {
    size_t length = strcspn(words[0], "=");
    const char *joined = words[0][length] == '=' ? words[0] + length + 1 : NULL;
    const flag *f = flags;
    while (f->name && (strlen(f->name) != length || strncmp(f->name, words[0], length) != 0)) f++;

    if (!f->name) return refuse(error, "%.*s: no such flag", (int)length, words[0]);
    if (f->on && joined) return refuse(error, "%s: takes no value", f->name);
    if (f->on) return *f->on = true;
    if (joined) return set_value(f, joined, error);
    if (count < 2 || strncmp(words[1], "--", 2) == 0)
        return refuse(error, "%s: needs a value", f->name);
    return set_value(f, words[1], error) ? 2 : 0;
}

static const flag *next_operand(const flag *f) {
    while (f->name && !is_operand(f->name)) f++;
    return f;
}

bool flags_parse(const flag *flags, int argc, char *const *argv, char error[FLAGS_ERROR_SIZE]) {
    const flag *operand = next_operand(flags);
    for (int i = 1; i < argc;) {
        if (!is_operand(argv[i])) {
            int taken = take_flag(flags, argv + i, argc - i, error);
            if (taken == 0) return false;
            i += taken;
            continue;
        }
        if (!operand->name) return refuse(error, "'%s': one argument too many", argv[i]);
        if (!set_value(operand, argv[i++], error)) return false;
        operand = next_operand(operand + 1);
    }
    return !operand->required || refuse(error, "%s is missing", operand->name);
}

bool flags_want_help(int argc, char *const *argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return true;
    return false;
}

static int print_synopsis(const flag *f, FILE *stream) {
    if (is_operand(f->name) || f->on) return fprintf(stream, "%s", f->name);
    char list[CHOICES_SIZE];
    const char *value = "FILE";
    if (f->integer) value = "N";
    if (f->real) value = "X";
    if (f->choice) value = join_choices(f, list);
    return fprintf(stream, "%s %s", f->name, value);
}

static void print_default(const flag *f, FILE *stream) {
    if (f->integer && in_range(f)) fprintf(stream, " (default %" PRId64 ")", *f->integer);
    if (f->real && in_range(f)) fprintf(stream, " (default %g)", *f->real);
    if (f->choice) fprintf(stream, " (default %s)", f->choices[*f->choice]);
}

void flags_help(const flag *flags, const char *program, const char *summary, FILE *stream) {
    fprintf(stream, "Usage: %s", program);
    for (const flag *f = flags; f->name; f++) {
        fputs(f->required ? " " : " [", stream);
        print_synopsis(f, stream);
        fputs(f->required ? "" : "]", stream);
    }
    fprintf(stream, "\n\n%s\n\n", summary);
    for (const flag *f = flags; f->name; f++) {
        fputs("  ", stream);
        int width = print_synopsis(f, stream);
        fprintf(stream, "%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", f->help);
        print_default(f, stream);
        fputc('\n', stream);
    }
    fprintf(stream, "  %-*s%s\n", HELP_COLUMN, "--help", "show this text");
}
