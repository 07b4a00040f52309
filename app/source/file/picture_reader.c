#include "source/file/picture_reader.h"

#include "source/file/decoder.h"

#include <stdio.h>
#include <sys/stat.h>

static enum fill refuse_damage(struct fault *fault)
{
    const struct fault cause = *fault;
    return fault_set(fault, "it is damaged: %.200s; try another copy", cause.text);
}

/* Read to the end, since a cut shows only there. `decoded` may get a frame even so. */
static enum fill decode(struct demux *demux, struct decoder *decoder, AVPacket *packet,
                        struct decoded *decoded, struct fault *fault)
{
    enum demux_event event;
    do {
        event = demux_read(demux, packet, fault);
        if (event == DEMUX_DAMAGE || event == DEMUX_FAILED)
            return event == DEMUX_DAMAGE ? refuse_damage(fault) : FILL_FAILED;
        decoder->send(decoder, event == DEMUX_PACKET ? packet : NULL);
        for (struct decoded next = {0}; decoder->receive(decoder, &next) == DECODE_RESULT;
             next = (struct decoded){0}) {
            camsieve_frame_release(decoded->frame);
            *decoded = next;
            if (next.fill != FILL_DONE) {
                *fault = next.fault;
                return next.fill == FILL_BROKEN ? refuse_damage(fault) : FILL_FAILED;
            }
        }
    } while (event != DEMUX_END);
    return decoded->frame
               ? FILL_DONE
               : fault_set(fault, "it has nothing that can be decoded; try another copy");
}

static bool read_still(const struct source_config *config, struct demux *demux,
                       struct decoded *decoded, struct fault *fault)
{
    if (!demux_open(demux, config->input, fault))
        return false;
    if (!demux->is_still) {
        fault_set(fault, "it is a video; name a still picture, such as a PNG or a JPEG");
        return false;
    }
    struct decoder *decoder = decoder_open(config, demux, fault);
    if (!decoder)
        return false;
    AVPacket *packet = av_packet_alloc();
    const enum fill fill =
        packet ? decode(demux, decoder, packet, decoded, fault) : fault_no_memory(fault);
    av_packet_free(&packet);
    decoder->close(decoder);
    return fill == FILL_DONE;
}

camsieve_status picture_read(void *user, const char *path, camsieve_frame **frame, char *problem,
                             size_t size)
{
    (void)user;
    struct stat file;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) { /* a pipe would block the caller */
        snprintf(problem, size, "it is a folder, a pipe or a device; name a picture file");
        return CAMSIEVE_ERROR_CHAIN;
    }
    struct source_config config = {.input = path, .threads = 1, .stop_fd = -1};
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    const camsieve_status status = camsieve_engine_create(&options, &config.engine);
    if (status != CAMSIEVE_OK) {
        snprintf(problem, size, "%s", camsieve_last_error());
        return status;
    }

    struct demux demux;
    struct decoded decoded = {0};
    struct fault fault;
    const bool is_read = read_still(&config, &demux, &decoded, &fault);
    demux_close(&demux);
    camsieve_engine_destroy(config.engine);
    if (is_read) {
        *frame = decoded.frame;
        return CAMSIEVE_OK;
    }
    camsieve_frame_release(decoded.frame);
    snprintf(problem, size, "%s", fault.text);
    return fault.lacks_memory ? CAMSIEVE_ERROR_MEMORY : CAMSIEVE_ERROR_CHAIN;
}
