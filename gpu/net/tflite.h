/* Taking one network's weights from a TensorFlow Lite file. */
#ifndef GPU_NET_TFLITE_H
#define GPU_NET_TFLITE_H

#include "net/graph.h"

/* Fill `weights`, which has the graph's weight_floats, from any bytes at all. The file's
 * convolutions must have the shapes of the graph's, in the same order. Returns NULL, or why the
 * file will not do, as in "is cut short or damaged". */
const char *tflite_read_weights(const uint8_t *bytes, size_t size, const struct net_graph *graph,
                                float *weights);

#endif
