/* Chains: reading their text, and running them. */
#include "reference.h"

#include <stdlib.h>
#include <string.h>

static bool parse_stage(char *text, ref_stage *stage)
{
    *stage = (ref_stage){.filter = ref_filter_named(strsep(&text, "="))};
    ref_arguments *arguments = &stage->arguments;
    while (text) {
        if (arguments->count == REF_MAX_ARGUMENTS)
            return false;
        char *number = strsep(&text, ":");
        char *end;
        arguments->values[arguments->count++] = strtod(number, &end);
        if (end == number || *end)
            return false;
    }
    return stage->filter != NULL;
}

bool ref_chain_parse(const char *text, ref_chain *chain)
{
    chain->length = 0;
    if (strcmp(text, "none") == 0)
        return true;
    size_t size = strlen(text) + 1;
    char *copy = memcpy(ref_allocate(size, 1), text, size);
    bool valid = true;
    for (char *rest = copy; rest && valid;)
        valid = chain->length < REF_MAX_STAGES &&
                parse_stage(strsep(&rest, ","), &chain->stages[chain->length++]);
    free(copy);
    return valid;
}

bool ref_chain_reads_luma(const ref_chain *chain, const ref_source *source)
{
    return source->format->model == REF_YUV && chain->length > 0 &&
           chain->stages[0].filter->reads_luma;
}

ref_image ref_chain_input(const ref_chain *chain, const ref_source *source)
{
    return ref_chain_reads_luma(chain, source) ? ref_source_luma(source) : ref_source_image(source);
}

ref_image ref_chain_run(const ref_chain *chain, const ref_source *source)
{
    ref_image image = ref_chain_input(chain, source);
    for (int i = 0; i < chain->length; i++) {
        ref_image next = chain->stages[i].filter->apply(&image, &chain->stages[i].arguments);
        ref_image_free(&image);
        image = next;
    }
    return image;
}
