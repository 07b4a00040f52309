/* What the readers of a chain's pictures and clips share. Any thread may call these. */
#ifndef APP_SOURCE_FILE_ASSET_H
#define APP_SOURCE_FILE_ASSET_H

#include "media/fill.h"

/* False with a fault for what is not a plain file: a pipe would block the caller, and could not be
 * read twice. A name that leads nowhere passes, unless it is an address. */
bool asset_check_path(const char *path, struct fault *fault);

/* A CPU engine without threads, whose pool takes memory only as it is used. False with a fault. */
bool asset_create_engine(camsieve_engine **engine, struct fault *fault);

/* Reword the cause of some damage as a refusal of the file. Returns FILL_BROKEN. */
enum fill asset_refuse_damage(struct fault *fault);

/* Hand a fault to the library, and return the status that goes with it. */
camsieve_status asset_fail(const struct fault *fault, char *problem, size_t size);

#endif
