#include "source/camera/next.h"

#include "base/message.h"
#include "source/camera/diagnose.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

static bool next_in_turn(const struct link *link, struct node *node)
{
    int numbers[MAX_NODES], first = 0;
    char path[PATH_MAX], ours[PATH_MAX];
    const int count = node_numbers(numbers);
    if (!realpath(link->node.path, ours))
        av_strlcpy(ours, link->node.path, sizeof ours);
    for (int i = 0; i < count; i++) {
        node_path(numbers[i], path);
        first += strverscmp(path, ours) <= 0;
    }

    bool has_met_another = false;
    for (int i = 0; i < count; i++) {
        struct identity identity;
        struct fault fault;
        node_path(numbers[(first + i) % count], path);
        if (node_number_is_virtual(numbers[(first + i) % count]) ||
            !identity_read(path, &identity) || identity_is_same(&identity, &link->identity))
            continue;
        node_describe(path, node);
        if (!node_is_real_camera(node) && node->error != EACCES)
            continue;
        if (diagnose_node(node, &fault))
            return true;
        message_on_screen("cannot open camera %s: %s", path, fault.text);
        has_met_another = true;
    }
    if (!has_met_another)
        message_on_screen(link->is_adopted ? "there is no other camera"
                                           : "there is no camera; plug one in");
    return false;
}

static bool find_usual(struct node *node)
{
    char path[PATH_MAX];
    struct fault fault;
    if (!node_find_first(path))
        return false;
    node_describe(path, node);
    return diagnose_node(node, &fault);
}

bool next_camera(const struct link *link, struct node *node)
{
    return (!link->is_adopted && find_usual(node)) || next_in_turn(link, node);
}
