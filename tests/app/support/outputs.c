#include "outputs.h"

#include <ftw.h>
#include <glob.h>
#include <libavformat/avformat.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];

int scratch_folder_enter(void **state)
{
    snprintf(folder, sizeof folder, "%s/camsieve-test-XXXXXX", P_tmpdir);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *node, int kind, struct FTW *place)
{
    return remove(path);
}

int scratch_folder_leave(void **state)
{
    return chdir("/") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static char first_match[PATH_MAX];

int files_matching(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return 0;
    int count = (int)found.gl_pathc;
    snprintf(first_match, sizeof first_match, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

const char *file_matching(const char *pattern)
{
    return files_matching(pattern) ? first_match : "";
}

camsieve_frame *plain_frame(camsieve_engine *engine, camsieve_format format, int width, int height,
                            uint32_t colour)
{
    camsieve_frame *frame;
    if (camsieve_frame_acquire(engine, format, width, height, &frame) != CAMSIEVE_OK)
        return NULL;
    int channels = format == CAMSIEVE_FORMAT_BGR ? 3 : 1;
    for (int y = 0; y < height; y++) {
        uint8_t *row = camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
        for (int x = 0; x < width * channels; x++)
            row[x] = (uint8_t)(colour >> (x % channels * 8));
    }
    return frame;
}

struct video_facts video_facts_of(const char *path)
{
    struct video_facts facts = {0};
    AVFormatContext *file = NULL;
    av_log_set_level(AV_LOG_QUIET);
    if (avformat_open_input(&file, path, NULL, NULL) < 0)
        return facts;
    avformat_find_stream_info(file, NULL); /* a PNG has no size before that */
    AVPacket *packet = av_packet_alloc();
    assert_non_null(packet);
    for (; av_read_frame(file, packet) >= 0; av_packet_unref(packet)) {
        facts.codec = file->streams[0]->codecpar->codec_id;
        facts.width = file->streams[0]->codecpar->width;
        facts.last_time_ms =
            (int)av_rescale_q(packet->pts, file->streams[0]->time_base, (AVRational){1, 1000});
        if (facts.frame_count < (int)FF_ARRAY_ELEMS(facts.times_ms))
            facts.times_ms[facts.frame_count] = facts.last_time_ms;
        facts.frame_count++;
    }
    av_packet_free(&packet);
    avformat_close_input(&file);
    return facts;
}
