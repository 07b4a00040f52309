#include "config_paths.h"

#include "camsieve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

char *config_default_path(void)
{
    const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    char *path;
    int length = -1;
    if (folder && *folder)
        length = asprintf(&path, "%s/camsieve/config.ini", folder);
    else if (home && *home)
        length = asprintf(&path, "%s/.config/camsieve/config.ini", home);
    return length < 0 ? NULL : path;
}

/* A piece of a longer text. */
struct span {
    const char *start;
    int length;
};

/* What goes before *name, which loses its ~. */
static struct span prefix_for(const char *config, const char **name)
{
    const char *home = getenv("HOME"), *slash = strrchr(config, '/');
    if (home && (strncmp(*name, "~/", 2) == 0 || strcmp(*name, "~") == 0)) {
        ++*name;
        return (struct span){home, (int)strlen(home)};
    }
    return (struct span){config, **name != '/' && slash ? (int)(slash + 1 - config) : 0};
}

char *config_resolve_name(const char *config, const char *name)
{
    struct span prefix = prefix_for(config, &name);
    char *path;
    return asprintf(&path, "%.*s%s", prefix.length, prefix.start, name) < 0 ? NULL : path;
}

/* ---- Chains ---- */

/* The text up to the first of `separators` that is not escaped. */
static struct span word_at(const char *text, const char *separators)
{
    const char *end = text;
    while (*end && !strchr(separators, *end))
        end += *end == '\\' && end[1] ? 2 : 1;
    return (struct span){text, (int)(end - text)};
}

static const camsieve_filter *filter_named(struct span word)
{
    size_t length = strcspn(word.start, BLANKS ",=");
    const camsieve_filter *filter;
    for (int i = 0; (filter = camsieve_filter_at(i)); i++)
        if (strlen(filter->name) == length && strncasecmp(filter->name, word.start, length) == 0)
            break;
    return filter;
}

/* The engine knows the colours: whatever can be a key is one. */
static bool is_colour(struct span word)
{
    char text[64];
    snprintf(text, sizeof text, "chromakey=%.*s", word.length, word.start);
    camsieve_chain *chain;
    bool is_understood = camsieve_chain_parse(text, &chain, NULL) == CAMSIEVE_OK;
    camsieve_chain_release(chain);
    return is_understood;
}

static bool is_file_name(const camsieve_argument *argument, struct span word)
{
    return argument && word.length && strstr(argument->range, "file") &&
           !(strstr(argument->range, "colour") && is_colour(word));
}

static void print_resolved(const char *config, struct span word, FILE *out)
{
    const char *name = word.start;
    struct span prefix = prefix_for(config, &name);
    for (int i = 0; i < prefix.length; i++)
        fprintf(out, "%s%c", strchr("\\,:", prefix.start[i]) ? "\\" : "", prefix.start[i]);
    fprintf(out, "%.*s", word.length - (int)(name - word.start), name);
}

char *config_resolve_chain(const char *config, const char *chain)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    const camsieve_filter *filter = NULL;
    for (int argument = -1; *chain;) { /* -1 is a stage's name */
        struct span word = word_at(chain + strspn(chain, BLANKS), argument < 0 ? ",=" : ",:");
        if (argument < 0)
            filter = filter_named(word);
        if (is_file_name(camsieve_filter_argument(filter, argument), word))
            print_resolved(config, word, out);
        else
            fprintf(out, "%.*s", word.length, word.start);
        chain = word.start + word.length;
        argument = *chain == ',' ? -1 : argument + 1;
        if (*chain)
            fputc(*chain++, out);
    }
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
