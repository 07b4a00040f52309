/* Why a camera cannot be used, and the cure. */
#ifndef APP_SOURCE_CAMERA_DIAGNOSE_H
#define APP_SOURCE_CAMERA_DIAGNOSE_H

#include "media/fill.h"
#include "v4l2/node.h"

/* Whether the node is a camera that is free to use. It changes nothing. */
bool diagnose_node(const struct node *node, struct fault *fault);

/* Put into words an errno from opening the camera at `path`, or from setting it up. */
void diagnose_error(const char *path, int error, struct fault *fault);

#endif
