#include "filters/argument.h"

#include "base/error.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    int rgb;
} colours[] = {
    {"black", 0x000000},  {"white", 0xffffff},   {"grey", 0x808080}, {"gray", 0x808080},
    {"red", 0xff0000},    {"green", 0x00ff00},   {"blue", 0x0000ff}, {"cyan", 0x00ffff},
    {"yellow", 0xffff00}, {"magenta", 0xff00ff},
};

enum { COLOUR_COUNT = sizeof colours / sizeof *colours };

bool parse_number(const char *text, double *number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* built in, so this cannot fail */
    char *end = NULL;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end && isfinite(*number);
}

static bool parse_quantity(const struct argument *argument, const char *text, int *value)
{
    const char *usual = argument->info.default_value;
    if (usual && strcmp(usual, "auto") == 0 && strcasecmp(text, usual) == 0) {
        *value = VALUE_AUTO;
        return true;
    }
    bool decimal = argument->kind == CAMSIEVE_ARGUMENT_DECIMAL;
    double number = 0;
    if (text[strspn(text, decimal ? "+-0123456789.eE" : "+-0123456789")] ||
        !parse_number(text, &number))
        return false;
    number *= decimal ? DECIMAL_ONE : 1;
    if (number < argument->minimum || number > argument->maximum)
        return false;
    *value = (int)lround(number);
    return true;
}

/* Word `index` of "a, b or c", with its length. NULL past the last. */
static const char *choice_at(const char *words, int index, int *length)
{
    for (; *words; words += *length, words += strspn(words, ", ")) {
        *length = (int)strcspn(words, ", ");
        if (strncmp(words, "or ", 3) != 0 && index-- == 0)
            return words;
    }
    return NULL;
}

static bool parse_choice(const char *words, const char *text, int *value)
{
    int length = 0;
    const char *word = NULL;
    for (*value = 0; (word = choice_at(words, *value, &length)); ++*value)
        if (strncasecmp(word, text, (size_t)length) == 0 && !text[length])
            return true;
    return false;
}

static bool parse_colour(const char *text, int *value)
{
    for (int i = 0; i < COLOUR_COUNT; i++) {
        if (strcasecmp(text, colours[i].name) == 0) {
            *value = colours[i].rgb;
            return true;
        }
    }
    text += *text == '#' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    if (strspn(text, "0123456789abcdefABCDEF") != 6 || text[6])
        return false;
    *value = (int)strtol(text, NULL, 16);
    return true;
}

bool argument_parse(const struct argument *argument, const char *text, int *value)
{
    switch (argument->kind) {
    case CAMSIEVE_ARGUMENT_WHOLE:
    case CAMSIEVE_ARGUMENT_DECIMAL:
        return parse_quantity(argument, text, value);
    case CAMSIEVE_ARGUMENT_CHOICE:
        return parse_choice(argument->info.range, text, value);
    case CAMSIEVE_ARGUMENT_COLOUR:
        return parse_colour(text, value);
    default:
        if (argument->kind != CAMSIEVE_ARGUMENT_COLOUR_OR_PICTURE || !parse_colour(text, value))
            *value = VALUE_FILE;
        return *text != '\0';
    }
}

camsieve_status argument_refuse(const camsieve_filter *filter, const struct argument *argument,
                                const char *text)
{
    return FAIL(CAMSIEVE_ERROR_CHAIN, "%s: %s must be %s, not '%.80s'", filter->usage,
                argument->info.name, argument->info.range, text);
}

/* Decimal arguments are never negative. */
static void print_decimal(int value, char *text, size_t size)
{
    int length = snprintf(text, size, "%d.%03d", value / DECIMAL_ONE, value % DECIMAL_ONE);
    while (text[length - 1] == '0')
        length--;
    text[length - (text[length - 1] == '.')] = '\0';
}

static void print_colour(int value, char *text, size_t size)
{
    for (int i = 0; i < COLOUR_COUNT; i++) {
        if (colours[i].rgb == value) {
            snprintf(text, size, "%s", colours[i].name);
            return;
        }
    }
    snprintf(text, size, "%06x", (unsigned)value);
}

struct argument_text argument_text(const struct argument *argument, int value)
{
    struct argument_text out = {"auto"};
    if (value == VALUE_AUTO)
        return out;
    if (argument->kind == CAMSIEVE_ARGUMENT_WHOLE) {
        snprintf(out.text, sizeof out.text, "%d", value);
    } else if (argument->kind == CAMSIEVE_ARGUMENT_DECIMAL) {
        print_decimal(value, out.text, sizeof out.text);
    } else if (argument->kind == CAMSIEVE_ARGUMENT_CHOICE) {
        int length = 0;
        const char *word = choice_at(argument->info.range, value, &length);
        snprintf(out.text, sizeof out.text, "%.*s", length, word ? word : "");
    } else {
        print_colour(value, out.text, sizeof out.text);
    }
    return out;
}
