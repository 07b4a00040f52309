#include "pipeline/scene.h"

void scene_choose_stages(struct scene *scene, int length)
{
    scene->pane_count = scene->view == VIEW_SINGLE ? 1 : scene->view == VIEW_SPLIT ? 2 : MAX_PANES;
    int last = scene->pane_count - 1;
    int skipped = length > last ? length - last : 0;
    for (int i = 1; i < last; i++)
        scene->panes[i].stage = i < length ? skipped + i : length;
    scene->panes[last].stage = length;
}

void scene_release(struct scene *scene)
{
    for (int i = 0; i < scene->pane_count; i++)
        camsieve_frame_release(scene->panes[i].frame);
    camsieve_frame_release(scene->thumbnail);
    camsieve_chain_release(scene->chain);
    *scene = (struct scene){0};
}
