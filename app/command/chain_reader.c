#include "command/chain_reader.h"

#include "source/file/picture_reader.h"

camsieve_status chain_read(const char *text, camsieve_chain **chain)
{
    camsieve_chain_options options = CAMSIEVE_CHAIN_OPTIONS_INIT;
    options.read_picture = picture_read;
    return camsieve_chain_parse_with(text, &options, chain, NULL);
}
