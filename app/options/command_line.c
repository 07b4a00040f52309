/* The command line: getopt_long, fed from the table of options. */
#include "base/message.h"
#include "options/options.h"
#include "options/values.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Added to a row's code for --no-NAME, which clears a flag and sets aside config.ini's default. */
enum { NEGATED = 1 << 16 };

/* INPUT has no row, but a default that --no-input sets aside. */
enum { NO_INPUT = NEGATED - 1 };

/* What getopt_long returns for a row: its letter, or a number that is no letter. */
static int row_code(int index)
{
    return option_at(index)->letter ? option_at(index)->letter : UCHAR_MAX + 1 + index;
}

/* The index of that row; -1 if there is none. */
static int row_for_code(int code)
{
    for (int i = 0; option_at(i); i++)
        if (row_code(i) == (code & ~NEGATED))
            return i;
    return -1;
}

/* A row's bit in options.given; 0 if there is no such row. */
static uint64_t bit_for_name(const char *name)
{
    for (int i = 0; option_at(i); i++)
        if (strcmp(name, option_at(i)->name) == 0)
            return UINT64_C(1) << i;
    return 0;
}

struct getopt_tables {
    char letters[2 * MAX_OPTIONS + 3];
    char negations[MAX_OPTIONS][32];
    struct option names[2 * MAX_OPTIONS + 2];
};

/* `mode` starts getopt's letters. With its ':', getopt stays silent, and we explain. */
static void start_getopt(struct getopt_tables *tables, const char *mode)
{
    *tables = (struct getopt_tables){0};
    char *end = stpcpy(tables->letters, mode);
    size_t count = 0;
    while (option_at((int)count))
        count++;
    for (int i = 0; option_at(i); i++) {
        const struct option_info *info = option_at(i);
        tables->names[i] = (struct option){
            info->name, info->argument ? required_argument : no_argument, NULL, row_code(i)};
        snprintf(tables->negations[i], sizeof *tables->negations, "no-%s", info->name);
        tables->names[count + i] =
            (struct option){tables->negations[i], no_argument, NULL, row_code(i) | NEGATED};
        if (info->letter)
            *end++ = info->letter;
        if (info->letter && info->argument)
            *end++ = ':';
    }
    tables->names[2 * count] = (struct option){"no-input", no_argument, NULL, NO_INPUT};
    optind = 0;
}

/* Explain getopt_long's '?'. `word` is the last argument that it stepped past. */
static void refuse_word(const char *word)
{
    const struct option_info *row = option_at(row_for_code(optopt));
    if (row || optopt == NO_INPUT) {
        message("--%s%s takes no value; leave out the '=' and what follows",
                optopt & NEGATED ? "no-" : "", row ? row->name : "no-input");
    } else if (optopt) {
        message("unknown option -%c; see --help, or put -- before a file name that begins with -",
                optopt);
    } else {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
        options_refuse_name(name);
    }
}

static bool take_input(struct options *options, int count, char *const words[])
{
    if (count > 1) {
        message("there are two inputs, '%s' and '%s'; give one, and put -o before an output",
                words[0], words[1]);
        return false;
    }
    if (count == 1 && options->source.demo) {
        message("--demo takes the place of an input; leave out either it or '%s'", words[0]);
        return false;
    }
    options->source.input = count ? words[0] : NULL;
    return true;
}

static enum status take_option(struct options *options, int code, const char *value)
{
    const int row = row_for_code(code);
    if (row < 0) { /* getopt_long returns no such code but NO_INPUT */
        options->no_input = true;
        return STATUS_OK;
    }
    const struct option_info *option = option_at(row);
    options->given |= UINT64_C(1) << row;
    if (code & NEGATED)
        return option->argument ? STATUS_OK : options_apply(options, option->name, "false");
    return options_apply(options, option->name, value);
}

bool options_were_given(const struct options *options, const char *name)
{
    return strcmp(name, "input") == 0 ? options->no_input : options->given & bit_for_name(name);
}

void options_set_aside(struct options *options, const char *name)
{
    options->no_input |= strcmp(name, "input") == 0;
    options->given |= bit_for_name(name);
}

bool options_mention(int argc, char *argv[], const char *name)
{
    struct getopt_tables tables;
    start_getopt(&tables, "-:"); /* '-' leaves the arguments in their order */
    bool is_set = false;
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        const struct option_info *row = option_at(row_for_code(code));
        if (row && strcmp(name, row->name) == 0)
            is_set = !(code & NEGATED);
    }
    return is_set;
}

bool options_peek(int argc, char *argv[], const char *name, const char **value)
{
    struct getopt_tables tables;
    start_getopt(&tables, "-:");
    bool is_given = false;
    *value = NULL;
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        const struct option_info *row = option_at(row_for_code(code));
        if (!row || strcmp(name, row->name) != 0)
            continue;
        is_given = true;
        if (!(code & NEGATED) && *optarg)
            *value = optarg;
    }
    return is_given;
}

/* As if the command line had the option, unless it names it already. */
static void imply(struct options *options, const char *name, const char *value)
{
    if (!options_were_given(options, name))
        options_apply(options, name, value);
    options_set_aside(options, name);
}

/* The chain is only a first one: config.ini's and a remembered one both replace it. */
static enum status expand_desktop(struct options *options)
{
    imply(options, "view", "single");
    imply(options, "panel", NULL);
    options->resume_is_implied = !options_were_given(options, "resume");
    imply(options, "resume", NULL);
    return options->chain_is_given ? STATUS_OK
                                   : load_chain("filter", "none", &options->settings.chain);
}

enum status options_parse(struct options *options, int argc, char *argv[])
{
    struct getopt_tables tables;
    start_getopt(&tables, ":");
    int code;
    while ((code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1) {
        if (code == '?') {
            refuse_word(argv[optind - 1]);
            return STATUS_USAGE;
        }
        bool lacks_value = code == ':';
        enum status status =
            take_option(options, lacks_value ? optopt : code, lacks_value ? NULL : optarg);
        if (status != STATUS_OK)
            return status;
    }
    if (!take_input(options, argc - optind, argv + optind))
        return STATUS_USAGE;
    enum status status = options->desktop && !options->bench ? expand_desktop(options) : STATUS_OK;
    options->fullscreen_is_given = options->fullscreen;
    options->panel_is_given = options->panel;
    return status;
}
