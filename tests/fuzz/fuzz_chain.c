/* Chain text: a fault lies within the text, and canonical text parses to itself. */
#include "fuzz.h"

#include "camsieve_private.h"

#include <stdio.h>

/* No file is ever opened: the linker puts these in place of the readers of tables and of the
 * model (see fuzz.mk). */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the name. */
camsieve_status __wrap_cube_file_read(const char *path, void *file);
camsieve_status __wrap_cube_file_read(const char *path, void *file)
{
    (void)path;
    (void)file;
    return CAMSIEVE_OK;
}

camsieve_status __wrap_model_load(const char *folder, void **model);
camsieve_status __wrap_model_load(const char *folder, void **model)
{
    (void)folder;
    *model = NULL;
    return CAMSIEVE_OK;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Any name with a dot in it is a picture of one pixel. */
static camsieve_status read_picture(void *user, const char *path, camsieve_frame **frame,
                                    char *problem, size_t size)
{
    (void)user;
    static uint8_t pixel[3];
    snprintf(problem, size, "no such picture");
    if (!strchr(path, '.'))
        return CAMSIEVE_ERROR_CHAIN;
    return camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){pixel}, (size_t[]){3}, NULL,
                               NULL, frame);
}

static const camsieve_chain_options options = {sizeof options, read_picture, .model_dir = "unread"};

static void check_round_trip(const camsieve_chain *chain)
{
    camsieve_chain *again;
    assert(camsieve_chain_parse_with(camsieve_chain_text(chain), &options, &again, NULL) ==
           CAMSIEVE_OK);
    assert(strcmp(camsieve_chain_text(again), camsieve_chain_text(chain)) == 0);
    assert(camsieve_chain_length(again) == camsieve_chain_length(chain));
    assert(camsieve_chain_length(chain) <= CAMSIEVE_MAX_STAGES);
    for (int stage = 1; stage <= camsieve_chain_length(chain); stage++)
        assert(camsieve_chain_stage_filter(again, stage) ==
               camsieve_chain_stage_filter(chain, stage));
    camsieve_chain_release(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    camsieve_chain *chain, *adjusted;
    size_t error_offset = SIZE_MAX;
    if (camsieve_chain_parse_with(text, &options, &chain, &error_offset) == CAMSIEVE_OK) {
        check_round_trip(chain);
        if (camsieve_chain_adjust(chain, size % 2 ? 1 : -1, &adjusted) == CAMSIEVE_OK) {
            check_round_trip(adjusted);
            camsieve_chain_release(adjusted);
        }
        camsieve_chain_release(chain);
    } else {
        assert(error_offset <= strlen(text));
        assert(camsieve_last_error()[0]);
    }
    free(text);
    return 0;
}
