/* The demo's moving picture: a bay at sunset. It has something for every filter: smooth gradients,
 * saturated colours, fine texture, thin lines, speckle, motion, and sails of pure green to key out.
 */
#ifndef APP_SOURCE_DEMO_SCENE_H
#define APP_SOURCE_DEMO_SCENE_H

#include <stddef.h>
#include <stdint.h>

struct demo_scene;

/* Paints all the layers, so that a frame costs little more than a copy. NULL without memory. */
struct demo_scene *demo_scene_create(int width, int height);
void demo_scene_destroy(struct demo_scene *scene);

/* Write every pixel of a BGR frame. The same arguments always give the same picture. */
void demo_scene_draw(const struct demo_scene *scene, int64_t index, double seconds, uint8_t *bgr,
                     size_t stride);

#endif
