/* Parses a chain with the program's decoders behind it, for the pictures that it names. */
#ifndef APP_COMMAND_CHAIN_READER_H
#define APP_COMMAND_CHAIN_READER_H

#include "camsieve.h"

/* The person model's folder for every chain from now on, or NULL for the usual places. It stays the
 * caller's. Call it before any thread starts. */
void chain_reader_set_model_dir(const char *folder);

/* As camsieve_chain_parse(). It reads files, which may take seconds. Any thread may call it. */
camsieve_status chain_read(const char *text, camsieve_chain **chain);

/* What that parses with. */
camsieve_chain_options chain_reader_options(void);

/* It reads the model to find out, so keep the answer. */
bool chain_reader_has_model(void);

#endif
