/* The person model: the layers, and a set of weights for each of the two networks.
 *
 * A model is reference-counted and never changes, so any threads may share it.
 */
#ifndef GPU_NET_MODEL_H
#define GPU_NET_MODEL_H

#include "net/graph.h"

struct model;

extern const char *const model_file_names[NET_COUNT];

/* Read the makers' two files from `folder`, and refuse any others: a mask that is silently wrong
 * would show the room. Fails with CAMSIEVE_ERROR_CHAIN or CAMSIEVE_ERROR_MEMORY. */
camsieve_status model_load(const char *folder, struct model **model);

struct model_file {
    const uint8_t *bytes;
    size_t size;
};

/* The same from memory, with whatever weights the files hold. This is for tests. */
camsieve_status model_from_files(const struct model_file files[NET_COUNT], struct model **model);

/* Both accept NULL. */
void model_retain(struct model *model);
void model_release(struct model *model);

const struct net_graph *model_graph(const struct model *model);

/* The graph's weight_floats. The second network's follow the first's. */
const float *model_weights(const struct model *model, int network);

/* Of both files. Models with the same checksum have the same weights. */
uint64_t model_checksum(const struct model *model);

#endif
