/* A C program written against release 1.0, which calls every function in it.
 *
 * usage: client            check the library, and print its version
 *        client CHAIN...   print each chain's canonical text
 */
#include <camsieve.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)

/* The sizes that the size-prefixed structs had then. */
enum { OPTIONS_BYTES = 32, GPU_BYTES = 312, JUNK = 0xff };

static void expect(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "not true: %s (%s)\n", condition, camsieve_last_error());
    exit(EXIT_FAILURE);
}

/* With junk in the padding, and in whatever a later release has added. */
static camsieve_engine *create_engine(void)
{
    camsieve_options options;
    memset(&options, JUNK, sizeof options);
    options.size = OPTIONS_BYTES;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.transfer = CAMSIEVE_TRANSFER_ZERO_COPY;
    options.gpu = options.threads = 0;
    options.max_frames = 2;
    options.spin = false;
    options.cpu_only = true;

    camsieve_engine *engine;
    EXPECT(camsieve_engine_create(&options, &engine) == CAMSIEVE_OK);
    EXPECT(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CUDA) == CAMSIEVE_ERROR_NO_CUDA);
    EXPECT(camsieve_engine_set_transfer(engine, CAMSIEVE_TRANSFER_COPY) == CAMSIEVE_OK);
    EXPECT(camsieve_engine_backend(engine) == CAMSIEVE_BACKEND_CPU);
    EXPECT(camsieve_engine_cuda_problem(engine) != NULL);
    return engine;
}

static void check_lists(void)
{
    int boxes = 0;
    for (int i = 0; camsieve_filter_at(i); i++)
        boxes += strcmp(camsieve_filter_at(i)->name, "box") == 0;
    EXPECT(boxes == 1);

    union {
        camsieve_gpu gpu;
        uint8_t bytes[2 * GPU_BYTES];
    } room;
    memset(&room, JUNK, sizeof room);
    room.gpu.size = GPU_BYTES;
    camsieve_status status = camsieve_gpu_describe(0, &room.gpu);
    EXPECT(status == CAMSIEVE_ERROR_NO_CUDA || (status == CAMSIEVE_OK && room.gpu.clock_khz > 0));
    for (size_t i = GPU_BYTES; i < sizeof room.bytes; i++)
        EXPECT(room.bytes[i] == JUNK);
}

static void check_errors(camsieve_engine *engine)
{
    camsieve_chain *chain;
    size_t offset;
    EXPECT(camsieve_chain_parse("grey,?", &chain, &offset) == CAMSIEVE_ERROR_CHAIN && offset == 5);
    EXPECT(*camsieve_last_error() && *camsieve_status_text(CAMSIEVE_ERROR_CHAIN));

    camsieve_frame *frames[3];
    EXPECT(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, CAMSIEVE_MAX_SIDE + 1, 1, frames) ==
           CAMSIEVE_ERROR_LIMIT);
    for (int i = 0; i < 3; i++)
        EXPECT(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_NV12, 3, 3, &frames[i]) ==
               (i < 2 ? CAMSIEVE_OK : CAMSIEVE_ERROR_POOL_EMPTY));
    EXPECT((uintptr_t)camsieve_frame_plane(frames[0], 1) % 4096 == 0);
    EXPECT(camsieve_frame_stride(frames[0], 1) % 128 == 0);
    camsieve_frame_release(frames[0]);
    camsieve_frame_release(frames[1]);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void check_filtering(camsieve_engine *engine)
{
    uint8_t yuyv[] = {16, 128, 235, 128, 126, 128, 16, 128};
    int done_calls = 0;
    camsieve_frame *input, *result;
    EXPECT(camsieve_frame_wrap(CAMSIEVE_FORMAT_YUYV, 4, 1, (uint8_t *[]){yuyv},
                               (size_t[]){sizeof yuyv}, count_call, &done_calls,
                               &input) == CAMSIEVE_OK);
    EXPECT(camsieve_frame_set_colour(input, CAMSIEVE_MATRIX_BT709, CAMSIEVE_RANGE_LIMITED) ==
           CAMSIEVE_OK);
    EXPECT(camsieve_frame_matrix(input) == CAMSIEVE_MATRIX_BT709);

    camsieve_chain *chain;
    EXPECT(camsieve_chain_parse("gray, mirror", &chain, NULL) == CAMSIEVE_OK);
    camsieve_chain_release(camsieve_chain_retain(chain));
    EXPECT(camsieve_chain_length(chain) == 2);

    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    EXPECT(camsieve_run(engine, chain, input, &output, 1, &result) == CAMSIEVE_OK);
    EXPECT(camsieve_frame_format(result) == CAMSIEVE_FORMAT_GREY);
    EXPECT(camsieve_frame_range(result) == CAMSIEVE_RANGE_FULL);
    EXPECT(camsieve_frame_width(result) == 4 && camsieve_frame_height(result) == 1);
    EXPECT(memcmp(camsieve_frame_plane(result, 0), (uint8_t[]){0, 128, 255, 0}, 4) == 0);

    camsieve_frame_release(camsieve_frame_retain(input));
    EXPECT(done_calls == 0);
    camsieve_frame_release(input);
    EXPECT(done_calls == 1);
    camsieve_frame_release(result);
    camsieve_chain_release(chain);
}

static camsieve_status read_pixel(void *pixel, const char *name, camsieve_frame **frame,
                                  char *problem, size_t problem_size)
{
    (void)name, (void)problem, (void)problem_size;
    return camsieve_frame_wrap(CAMSIEVE_FORMAT_GREY, 1, 1, (uint8_t *[]){pixel}, (size_t[]){1},
                               NULL, NULL, frame);
}

int main(int argc, char *argv[])
{
    for (int i = 1; i < argc; i++) {
        uint8_t pixel = 0;
        camsieve_chain_options options = CAMSIEVE_CHAIN_OPTIONS_INIT;
        options.read_picture = read_pixel;
        options.user = &pixel;
        camsieve_chain *chain;
        EXPECT(camsieve_chain_parse_with(argv[i], &options, &chain, NULL) == CAMSIEVE_OK);
        puts(camsieve_chain_text(chain));
        camsieve_chain_release(chain);
    }
    if (argc == 1) {
        camsieve_engine *engine = create_engine();
        check_lists();
        check_errors(engine);
        check_filtering(engine);
        camsieve_engine_destroy(engine);
        puts(camsieve_version());
    }
    return EXIT_SUCCESS;
}
