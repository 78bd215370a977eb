#include "options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const feature_names[FEATURE_COUNT] = {
    "reduce", "futures", "fill",   "copy",     "access",  "import", "export", "evict",
    "derive", "regroup", "spawn",  "failures", "destroy", "loops",  "slow",   "large",
    "place",  "order",   "replay", "verify",   "warnock", "painter"};

static const char usage[] =
    "Runs random programs against an oracle, and shrinks the first that goes wrong.\n"
    "  --seed N           the first program (1)\n"
    "  --count N          how many (100, or 1 with --seed)\n"
    "  --print            list each program as it runs\n"
    "  --repeat N         run each program N times, to catch a race\n"
    "  --patience N       seconds before a program counts as hung (60)\n"
    "  --no-shrink        stop at the failure, in this process\n"
    "  --launcher COMMAND shrink one seed on ranks: --launcher 'build/on-ranks 3'\n"
    "  --keep LIST        only these steps, as STEP or STEP:DROPPED_PARTS\n"
    "  --rounds N         cut loops short\n"
    "  --without LIST     leave features out:";

static bool parse_without(const char *list, bool *with) {
    while (*list != '\0') {
        size_t length = strcspn(list, ",");
        int feature = 0;
        while (feature < FEATURE_COUNT && (strlen(feature_names[feature]) != length ||
                                           strncmp(list, feature_names[feature], length) != 0))
            feature++;
        if (feature == FEATURE_COUNT) return false;
        with[feature] = false;
        list += length + (list[length] == ',');
    }
    return true;
}

static bool parse_keep(char *list, cuts *cuts) {
    for (int i = 0; i < MOST_STEPS; i++) cuts->removed[i] = true;
    while (*list != '\0') {
        unsigned long step = strtoul(list, &list, 10);
        if (step >= MOST_STEPS) return false;
        cuts->removed[step] = false;
        if (*list == ':') cuts->dropped[step] = (unsigned)strtoul(list + 1, &list, 10);
        if (*list != '\0' && *list++ != ',') return false;
    }
    return true;
}

static bool parse_number(const char *text, int *number) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return *end == '\0' && value > 0 && value <= INT32_MAX;
}

static bool parse_option(int letter, options *options, int *seed) {
    switch (letter) {
    case 's': return parse_number(optarg, seed);
    case 'c': return parse_number(optarg, &options->count);
    case 'r': return parse_number(optarg, &options->repeat);
    case 't': return parse_number(optarg, &options->patience);
    case 'o': return parse_number(optarg, &options->trial.cuts.rounds);
    case 'k': return parse_keep(optarg, &options->trial.cuts);
    case 'w': return parse_without(optarg, options->trial.with);
    case 'l': options->launcher = optarg; return true;
    case 'p': options->trial.printing = true; return true;
    case 'n': options->shrinks = false; return true;
    default: return false;
    }
}

bool parse_options(int argc, char **argv, options *options) {
    static const struct option known[] = {{"seed", required_argument, NULL, 's'},
                                          {"count", required_argument, NULL, 'c'},
                                          {"repeat", required_argument, NULL, 'r'},
                                          {"patience", required_argument, NULL, 't'},
                                          {"rounds", required_argument, NULL, 'o'},
                                          {"keep", required_argument, NULL, 'k'},
                                          {"without", required_argument, NULL, 'w'},
                                          {"launcher", required_argument, NULL, 'l'},
                                          {"print", no_argument, NULL, 'p'},
                                          {"no-shrink", no_argument, NULL, 'n'},
                                          {0}};
    *options = (struct options){.self = argv[0], .repeat = 1, .patience = 60, .shrinks = true};
    options->trial.cuts.rounds = MOST_ROUNDS;
    for (int i = 0; i < FEATURE_COUNT; i++) options->trial.with[i] = true;
    int seed = 0;
    bool right = true;
    for (int letter = 0; right && (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        right = parse_option(letter, options, &seed);
    if (options->count == 0) options->count = seed == 0 ? 100 : 1;
    options->trial.seed = seed == 0 ? 1 : (uint64_t)seed;
    if (right && optind == argc) return true;
    fputs(usage, stderr);
    for (int i = 0; i < FEATURE_COUNT; i++) fprintf(stderr, " %s", feature_names[i]);
    fputs("\n", stderr);
    return false;
}

char *command_for(const options *options) {
    const trial *trial = &options->trial;
    char *text = NULL;
    size_t size = 0;
    FILE *command = open_memstream(&text, &size);
    if (command == NULL) abort();
    if (options->launcher != NULL) fprintf(command, "%s ", options->launcher);
    fprintf(command, "%s --no-shrink --seed %" PRIu64, options->self, trial->seed);
    if (options->repeat > 1) fprintf(command, " --repeat %d", options->repeat);
    if (trial->cuts.rounds < MOST_ROUNDS) fprintf(command, " --rounds %d", trial->cuts.rounds);
    for (int i = 0, listed = 0; i < FEATURE_COUNT; i++)
        if (!trial->with[i])
            fprintf(command, "%s%s", listed++ == 0 ? " --without " : ",", feature_names[i]);
    fprintf(command, " --keep=");
    for (int i = 0, listed = 0; i < MOST_STEPS; i++) {
        if (trial->cuts.removed[i]) continue;
        fprintf(command, "%s%d", listed++ == 0 ? "" : ",", i);
        if (trial->cuts.dropped[i] != 0) fprintf(command, ":%u", trial->cuts.dropped[i]);
    }
    fclose(command);
    return text;
}
