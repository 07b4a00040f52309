/* Parses a chain with the program's decoders behind it, for the pictures that it names. */
#ifndef APP_COMMAND_CHAIN_READER_H
#define APP_COMMAND_CHAIN_READER_H

#include "camsieve.h"

/* As camsieve_chain_parse(). It reads files, which may take seconds. Any thread may call it. */
camsieve_status chain_read(const char *text, camsieve_chain **chain);

#endif
