/* The V4L2 devices of this machine, and which of them are cameras. Nothing here changes one. */
#ifndef APP_V4L2_NODE_H
#define APP_V4L2_NODE_H

#include <limits.h>
#include <linux/videodev2.h>
#include <stdbool.h>

enum { MAX_NODES = 256 }; /* the kernel numbers them from 0 to 255 */

/* What a device says of itself. */
struct node {
    char path[PATH_MAX];
    int error; /* errno from opening it, or 0 */
    char name[64], driver[17], bus[33];
    __u32 abilities; /* V4L2_CAP_ flags of this node alone */
    bool is_infrared;
};

/* Without blocking. Negative, with errno, on failure. */
int node_open(const char *path);

/* 0, or errno. A signal does not interrupt it. */
int node_ioctl(int fd, unsigned long request, void *argument);

void node_describe(const char *path, struct node *node);

/* The numbers of all /dev/videoN, in order. Returns how many there are. */
int node_numbers(int numbers[MAX_NODES]);
void node_path(int number, char path[PATH_MAX]);

/* Whether the path leads to a V4L2 device or, if it leads nowhere, looks as if it should. */
bool node_is_path(const char *path);

/* Whether the input means a camera, present or not: a number, or such a path. If so, `path` is
 * where to open it. */
bool node_named(const char *input, char path[PATH_MAX]);

bool node_captures(const struct node *node);
bool node_is_virtual(const struct node *node);

/* The same of /dev/videoN. It opens nothing, and needs no permission. */
bool node_number_is_virtual(int number);

/* Virtual cameras, codecs, raw sensors and metadata nodes do not count. */
bool node_is_real_camera(const struct node *node);

/* The first colour camera, else the first infrared one, else a device that we may not open.
 * Never a virtual camera. */
bool node_find_first(char path[PATH_MAX]);

#endif
