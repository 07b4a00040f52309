/* The layers of MediaPipe Selfie Segmentation, and where their weights and maps lie. */
#ifndef GPU_NET_GRAPH_H
#define GPU_NET_GRAPH_H

#include "ops/net_layer.h"

struct net_graph {
    struct net_layer layers[NET_LAYERS];
    int weight_floats, memory_floats; /* for each network; whole cache lines */
};

void net_graph_build(struct net_graph *graph);

static inline const struct net_map *net_graph_logits(const struct net_graph *graph)
{
    return &graph->layers[NET_LAYERS - 1].out;
}

#endif
