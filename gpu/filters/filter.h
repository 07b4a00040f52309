/* What describes a filter, and a stage: one use of a filter in a chain. */
#ifndef GPU_FILTERS_FILTER_H
#define GPU_FILTERS_FILTER_H

#include "filters/argument.h"

enum { MAX_ARGUMENTS = 5 };

struct model;
struct planner;
struct stage;

struct filter {
    camsieve_filter info; /* first, so that a camsieve_filter pointer can be cast to this struct */
    struct argument arguments[MAX_ARGUMENTS];
    camsieve_role role;
    bool reads_luma;   /* as a first stage it takes YUV's luma, and never looks at chroma */
    bool needs_mask;   /* of the people, and so the model */
    bool moves_pixels; /* a mask must follow: the recipe is run on that too, unless it needs it */
    unsigned turn;     /* its CAMSIEVE_TURN_ step; with TRANSPOSE, its argument gives the steps */
    bool remembers_pixels; /* which only the same filters before it may get to see again */
    camsieve_status (*check)(const struct stage *stage); /* further validation; may be NULL */
    void (*recipe)(struct planner *planner, const struct stage *stage);
};

/* A filter with the values of its arguments. */
struct stage {
    const struct filter *filter;
    int values[MAX_ARGUMENTS];
    struct asset *asset; /* the file that an argument names, or NULL */
    struct model *model; /* if the filter needs a mask */
    char *text;          /* as the chain prints it, such as "box=3" */
};

#endif
