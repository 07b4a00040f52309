/* The cameras that a PipeWire server has, kept up to date through its restarts. A camera is what
 * the desktop's camera portal calls one: a Video/Source node whose role is Camera. So a shared
 * screen is none. For one thread at a time. Nothing here prints.
 */
#ifndef APP_PIPEWIRE_CAMERAS_H
#define APP_PIPEWIRE_CAMERAS_H

#include "media/fill.h"

enum { MAX_PIPEWIRE_CAMERAS = 32 };

struct pipewire_camera {
    uint64_t instance; /* grows with each node that appears, on whichever server */
    char name[240];    /* node.name */
    char title[64];    /* for people */
    char api[17];      /* "v4l2", "libcamera", or empty for a program's camera */
    char device[32];   /* the /dev/videoN behind it, or empty */
    int priority;      /* the session manager prefers the highest */
    bool is_own;       /* the output of a camsieve, ours or another: never read it */
};

struct pipewire;
struct pipewire_cameras;
struct spa_pod;

/* Connect, and wait this long at most for the list, which otherwise fills later. It succeeds
 * without a server too. NULL, with a constant in *problem, if libpipewire cannot start. */
struct pipewire_cameras *pipewire_cameras_create(int64_t patience_ns, const char **problem);
void pipewire_cameras_free(struct pipewire_cameras *cameras); /* accepts NULL */

/* Why there is no list, and what to try; NULL if there is one. It is a constant. */
const char *pipewire_cameras_problem(struct pipewire_cameras *cameras);

/* The oldest first; returns their count, and does not wait. V4L2's loopback devices, which camsieve
 * may be feeding, and its raw sensors are left out. */
int pipewire_cameras_list(struct pipewire_cameras *cameras,
                          struct pipewire_camera list[MAX_PIPEWIRE_CAMERAS]);

/* Hand each of the camera's parameters of one kind, such as SPA_PARAM_EnumFormat, to `take`, on
 * another thread while this one waits. False with a fault. */
typedef void pipewire_param_taker(void *user, const struct spa_pod *param);
bool pipewire_cameras_query(struct pipewire_cameras *cameras, uint64_t instance, uint32_t kind,
                            pipewire_param_taker *take, void *user, struct fault *fault);

/* Send the camera a SPA_PARAM_Props, which it does not acknowledge. False if it is gone. */
bool pipewire_cameras_set_props(struct pipewire_cameras *cameras, uint64_t instance,
                                const struct spa_pod *props);

/* ---- For reader.c ---- */

struct pipewire *pipewire_cameras_connection(struct pipewire_cameras *cameras);

/* Ids on the server. */
struct pipewire_address {
    uint32_t node, port;
};

/* With the connection's lock held: call `on_gone`, once, when the camera or its server goes. A new
 * call replaces the last, and a NULL function ends the watch. It gives the camera's address, and
 * returns false for one that is gone or is camsieve's own. */
bool pipewire_cameras_watch(struct pipewire_cameras *cameras, uint64_t instance,
                            void (*on_gone)(void *user), void *user,
                            struct pipewire_address *address);

/* With the lock held: whether the camera still runs, though its last reader has left. */
bool pipewire_cameras_is_stopping(struct pipewire_cameras *cameras, uint64_t instance);

#endif
