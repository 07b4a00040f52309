/* Telling whether two names or descriptors lead to one file. */
#ifndef APP_BASE_NODE_H
#define APP_BASE_NODE_H

#include <stdbool.h>
#include <sys/stat.h>

static inline bool is_same_node(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
