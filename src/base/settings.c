#include "base/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define AT(member) #member, offsetof(vs_settings, member)

/* A key takes one of some words (stored as its number), or a whole number, or else a path. */
typedef struct key {
    const char *name;
    size_t offset;
    const char *words;
    int64_t least, most;
} key;

static const key keys[] = {
    {AT(workers), NULL, 1, VS_MAX_WORKERS},
    {AT(analysis), "raycast|warnock|painter", 0, 0},
    {AT(window), NULL, 1, 1 << 24},
    {AT(replay), "off|on", 0, 0},
    {AT(mpi), "off|on|auto", 0, 0},
    {AT(fold_limit), NULL, 1, 1 << 20},
    {AT(forget_after), NULL, 1, 1 << 30},
    {AT(churn_limit), NULL, 0, 1 << 30},
    {AT(check), "off|on", 0, 0},
    {AT(verify), "off|on", 0, 0},
    {AT(stats), "off|on", 0, 0},
    {AT(stall), NULL, 1, 1 << 30},
    {AT(delay), NULL, 0, 1 << 30},
    {AT(report), NULL, 0, 0},
    {AT(trace), NULL, 0, 0},
    {AT(graph), NULL, 0, 0},
};

static char *trim(char *text) {
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1])) length--;
    text[length] = '\0';
    return text;
}

static const key *find_key(vs_heap *heap, const char *name, const char *source) {
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcasecmp(keys[i].name, name) == 0) return &keys[i];
    if (strcasecmp(name, "process_wait") == 0)
        vs__raise(heap, VS_ERROR_SETTING,
                  "there is no setting 'process_wait': each level of a wavefront is an ordinary "
                  "launch, so no process ever waits on single elements; see docs/wavefronts.md");
    vs__raise(heap, VS_ERROR_SETTING, "unknown setting '%s' in %s; see docs/settings.md", name,
              source);
}

static int64_t read_word(vs_heap *heap, const key *setting, const char *value) {
    const char *word = setting->words;
    for (int64_t number = 0; *word; number++) {
        size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncasecmp(word, value, length) == 0) return number;
        word += length + (word[length] == '|');
    }
    vs__raise(heap, VS_ERROR_SETTING, "setting '%s' is '%s', but must be one of %s", setting->name,
              value, setting->words);
}

static int64_t read_number(vs_heap *heap, const key *setting, const char *value) {
    char *end;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    if (errno || *end || number < setting->least || number > setting->most)
        vs__raise(heap, VS_ERROR_SETTING,
                  "setting '%s' is '%s', but must be a whole number from %" PRId64 " to %" PRId64,
                  setting->name, value, setting->least, setting->most);
    return number;
}

static void read_item(vs_heap *heap, vs_settings *settings, char *item, const char *source) {
    const key *setting = find_key(heap, trim(strsep(&item, "=")), source);
    const char *value = item ? trim(item) : "";
    if (!*value)
        vs__raise(heap, VS_ERROR_SETTING, "setting '%s' in %s has no value; write %s=VALUE",
                  setting->name, source, setting->name);
    void *member = (char *)settings + setting->offset;
    if (setting->words)
        *(int64_t *)member = read_word(heap, setting, value);
    else if (setting->most)
        *(int64_t *)member = read_number(heap, setting, value);
    else
        *(const char **)member = value;
}

static void read_list(vs_heap *heap, vs_settings *settings, const char *text, const char *source) {
    if (!text) return;
    size_t size = strlen(text) + 1;
    char *rest = memcpy(vs__allocate(heap, size), text, size);
    while (rest) {
        char *item = trim(strsep(&rest, ","));
        if (*item) read_item(heap, settings, item, source);
    }
}

void vs__settings_read(vs_heap *heap, vs_settings *settings, const char *text) {
    *settings = (vs_settings){.window = 65536,
                              .replay = VS_ON,
                              .mpi = VS_AUTO,
                              .fold_limit = 64,
                              .forget_after = 64,
                              .churn_limit = 64,
                              .stall = 60};
    read_list(heap, settings, text, "the settings");
    read_list(heap, settings, getenv("VIEWSHED_OPTIONS"), "VIEWSHED_OPTIONS");
}
