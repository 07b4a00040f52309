/* .cube files, as grading tools save them: a 3D table, a 1D one, or a 1D one that feeds a 3D one.
 */
#ifndef GPU_FILTERS_CUBE_FILE_H
#define GPU_FILTERS_CUBE_FILE_H

#include "camsieve.h"

/* Channels are in the file's order: R, G, B. */
struct cube_table {
    int size;               /* points on an axis; 0 if the file has no such table */
    double low[3], high[3]; /* the inputs that the first and the last point stand for */
    float (*rows)[3];       /* in a 3D table red runs fastest, then green */
};

struct cube_file {
    struct cube_table line, cube;
};

/* `file` starts zeroed, and is to be freed after a failure too. The error text gives the path, the
 * line and the cause. */
camsieve_status cube_file_read(const char *path, struct cube_file *file);
void cube_file_free(struct cube_file *file);

#endif
