/* Chains: reading their text, and running them. */
#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_words(const char *text, ref_arguments *arguments)
{
    for (int i = 0; text; i++) {
        int length = (int)strcspn(text, ":");
        if (i == REF_MAX_ARGUMENTS || length >= REF_MAX_WORD_BYTES)
            return false;
        snprintf(arguments->words[i], REF_MAX_WORD_BYTES, "%.*s", length, text);
        text = text[length] ? text + length + 1 : NULL;
    }
    return true;
}

bool ref_stage_parse(const char *text, ref_stage *stage)
{
    char name[32];
    int length = (int)strcspn(text, "=");
    snprintf(name, sizeof name, "%.*s", length, text);
    *stage = (ref_stage){.filter = ref_filter_named(name)};
    return stage->filter && read_words(stage->filter->defaults, &stage->arguments) &&
           read_words(text[length] ? text + length + 1 : NULL, &stage->arguments);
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
                ref_stage_parse(strsep(&rest, ","), &chain->stages[chain->length++]);
    free(copy);
    return valid;
}

static ref_image follow_rule(ref_rule *rule, const ref_stage *stage, const ref_image *input)
{
    int channels = stage->filter->channels;
    ref_image converted = ref_image_convert(input, channels ? channels : input->channels);
    ref_image result = rule(&converted, &stage->arguments);
    ref_image_free(&converted);
    return result;
}

ref_image ref_stage_run(const ref_stage *stage, const ref_image *input)
{
    return follow_rule(stage->filter->apply, stage, input);
}

ref_image ref_stage_slack(const ref_stage *stage, const ref_image *input)
{
    return stage->filter->slack ? follow_rule(stage->filter->slack, stage, input) : (ref_image){0};
}

ref_image ref_chain_run(const ref_chain *chain, const ref_source *source)
{
    bool reads_luma = source->format->model == REF_YUV && chain->length > 0 &&
                      chain->stages[0].filter->reads_luma;
    ref_image image = reads_luma ? ref_source_luma(source) : ref_source_image(source);
    for (int i = 0; i < chain->length; i++) {
        ref_image next = ref_stage_run(&chain->stages[i], &image);
        ref_image_free(&image);
        image = next;
    }
    return image;
}
