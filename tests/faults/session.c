#include "session.h"

#include "gpu/support/files.h"
#include "gpu/support/jpegs.h"
#include "gpu/support/people.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 40, STRIDE = 3 * 2 * WIDTH };

enum memory { IN_POOL, IN_HEAP, IN_POOL_WRAPPED };

struct setting {
    const char *chain; /* NULL for the one with files */
    camsieve_format format;
    int scale; /* of the frame's size */
    enum memory memory;
    camsieve_backend backend;
    camsieve_transfer transfer;
    camsieve_kernel kernel;
};

#define PLAIN "grey,box=3,sobel", CAMSIEVE_FORMAT_YUYV
#define CUDA CAMSIEVE_BACKEND_CUDA
#define CPU CAMSIEVE_BACKEND_CPU
#define COPY CAMSIEVE_TRANSFER_COPY

static const char people_chain[] = "backdrop=red";
static const struct setting usual = {PLAIN, 1, .backend = CUDA};
static const struct setting usual_on_cpu = {PLAIN, 1, .backend = CPU};

/* The first six need no CUDA. */
static const struct change {
    const struct setting *from;
    struct setting to;
} changes[] = {
    {&usual, {NULL, CAMSIEVE_FORMAT_YUYV, 1, .backend = CUDA}},
    {&usual, {LOW_LIGHT_CHAIN, CAMSIEVE_FORMAT_YUYV, 1, .backend = CUDA}},
    {&usual, {people_chain, CAMSIEVE_FORMAT_YUYV, 1, .backend = CUDA}},
    {&usual, {PLAIN, 2, .backend = CUDA}},
    {&usual, {"box=9,gamma=2", CAMSIEVE_FORMAT_BGR, 1, IN_HEAP, .backend = CUDA}},
    {&usual, {"gamma=2,mirror", CAMSIEVE_FORMAT_JPEG, 1, .backend = CUDA}},
    {&usual, {"grey,sobel", CAMSIEVE_FORMAT_JPEG, 1, .backend = CUDA, .transfer = COPY}},
    {&usual, {PLAIN, 1, IN_POOL_WRAPPED, .backend = CUDA}},
    {&usual, {PLAIN, 1, .backend = CUDA, .transfer = COPY}},
    {&usual, {PLAIN, 1, .backend = CUDA, .kernel = CAMSIEVE_KERNEL_TEXTBOOK}},
    {&usual, {PLAIN, 1, .backend = CPU}},
    {&usual_on_cpu, {PLAIN, 1, .backend = CUDA}},
};

enum { CPU_CHANGES = 6 };

/* A setting, and what is worked out once for all its trials. */
struct prepared_setting {
    struct setting setting;
    camsieve_chain *chain;
    uint64_t right_digest;
};

struct session {
    enum machine machine;
    camsieve_backend backend; /* asked for at the start */
    bool spin;
    struct prepared_setting first, second;
};

/* ---- Pictures ---- */

static uint8_t noise[2 * HEIGHT * STRIDE];

static camsieve_status wrap(camsieve_format format, int scale, uint8_t *pixels, size_t stride,
                            camsieve_frame **frame)
{
    return camsieve_frame_wrap(format, scale * WIDTH, scale * HEIGHT, &pixels, &stride, NULL, NULL,
                               frame);
}

static camsieve_status read_picture(void *user, const char *path, camsieve_frame **frame,
                                    char *problem, size_t size)
{
    camsieve_status status = wrap(CAMSIEVE_FORMAT_BGR, 2, noise, STRIDE, frame);
    snprintf(problem, size, "%s", camsieve_last_error());
    return status;
}

static camsieve_status read_overlay(void *user, const char *path, camsieve_frame **frame,
                                    camsieve_frame **opacity, char *problem, size_t size)
{
    camsieve_status status = read_picture(user, path, frame, problem, size);
    if (status != CAMSIEVE_OK)
        return status;
    status = wrap(CAMSIEVE_FORMAT_GREY, 2, noise, STRIDE, opacity);
    snprintf(problem, size, "%s", camsieve_last_error());
    if (status != CAMSIEVE_OK)
        camsieve_frame_release(*frame);
    return status;
}

/* Of another size than the frames, so that each is converted. */
static camsieve_status clip_frame_at(void *user, int64_t time_ns, int width, int height,
                                     camsieve_frame **frame, char *problem, size_t size)
{
    return read_picture(user, "", frame, problem, size);
}

static camsieve_status open_clip(void *user, const char *path, camsieve_clip *clip, char *problem,
                                 size_t size)
{
    if (strstr(path, ".mp4"))
        clip->frame_at = clip_frame_at;
    return CAMSIEVE_OK;
}

const char *chain_with_files(void)
{
    static char text[2 * sizeof(file_path)];
    if (text[0])
        return text;
    rng random = rng_named(__func__);
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)rng_next(&random);
    chain_options.read_picture = read_picture;
    chain_options.read_overlay = read_overlay;
    chain_options.open_clip = open_clip;
    file_path table = write_cube(&random, "table.cube", &(cube_spec){7, 3, NULL, 0, 1});
    snprintf(text, sizeof text, "lut=%s,chromakey=green:70:30:50:beach.png,mirror,gauss=1.5",
             table.text);
    return text;
}

static size_t row_bytes(const camsieve_frame *frame)
{
    return camsieve_format_row_bytes(camsieve_frame_format(frame), 0, camsieve_frame_width(frame));
}

static uint8_t *row_of(const camsieve_frame *frame, int y)
{
    return camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
}

static uint64_t add_to_digest(uint64_t digest, const camsieve_frame *frame)
{
    for (int y = 0; y < camsieve_frame_height(frame); y++) {
        const uint8_t *row = row_of(frame, y);
        for (size_t x = 0, bytes = row_bytes(frame); x < bytes; x++)
            digest = digest * 0x100000001b3 + row[x];
    }
    return digest;
}

/* ---- Running ---- */

/* *backing is NULL, or a frame to release after the input. */
static camsieve_frame *make_input(camsieve_engine *engine, const struct setting *setting,
                                  camsieve_frame **backing)
{
    camsieve_format format = setting->format;
    int scale = setting->scale;
    camsieve_frame *frame = *backing = NULL;
    if (format == CAMSIEVE_FORMAT_JPEG) {
        rng random = rng_named(__func__);
        test_jpeg jpeg =
            make_jpeg(&random, &(jpeg_recipe){WIDTH, HEIGHT, 85, .sampling = SAMPLING_422});
        assert_true(attempt(camsieve_frame_from_jpeg(engine, jpeg.data, jpeg.size, &frame)));
        free(jpeg.data);
        return frame;
    }
    if (setting->memory == IN_HEAP) {
        assert_true(attempt(wrap(format, scale, noise, STRIDE, &frame)));
        return frame;
    }
    assert_true(
        attempt(camsieve_frame_acquire(engine, format, scale * WIDTH, scale * HEIGHT, &frame)));
    for (int y = 0; y < scale * HEIGHT; y++)
        memcpy(row_of(frame, y), noise + y * STRIDE, row_bytes(frame));
    if (setting->memory == IN_POOL_WRAPPED) {
        *backing = frame;
        assert_true(attempt(
            wrap(format, scale, row_of(*backing, 0), camsieve_frame_stride(*backing, 0), &frame)));
    }
    return frame;
}

static const camsieve_output outputs[] = {{1, CAMSIEVE_FORMAT_AUTO},
                                          {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO}};

static camsieve_status run(camsieve_engine *engine, camsieve_chain *chain, camsieve_frame *input,
                           camsieve_frame *results[])
{
    results[0] = results[1] = input;
    camsieve_status status = camsieve_run(engine, chain, input, outputs, LENGTH(outputs), results);
    trial_require(status == CAMSIEVE_OK || (!results[0] && !results[1]), "a failure had results");
    return status;
}

/* Returns a digest of the results. */
static uint64_t filter(camsieve_engine *engine, const struct prepared_setting *prepared)
{
    const struct setting *setting = &prepared->setting;
    if (!camsieve_engine_cuda_problem(engine))
        assert_ok(camsieve_engine_set_backend(engine, setting->backend));
    assert_ok(camsieve_engine_set_transfer(engine, setting->transfer));
    assert_ok(camsieve_engine_set_kernel(engine, setting->kernel, 16, 16));

    camsieve_frame *backing, *input = make_input(engine, setting, &backing);
    camsieve_frame *results[LENGTH(outputs)];
    if (!attempt(run(engine, prepared->chain, input, results))) { /* the CPU outlives the GPU */
        assert_ok(camsieve_engine_set_backend(engine, CPU));
        trial_require(attempt(run(engine, prepared->chain, input, results)), "the CPU failed too");
    }
    uint64_t digest = 0;
    for (int i = 0; i < LENGTH(outputs); i++) {
        digest = add_to_digest(digest, results[i]);
        camsieve_frame_release(results[i]);
    }
    camsieve_frame_release(input);
    camsieve_frame_release(backing);
    return digest;
}

static void check(const struct session *session, camsieve_engine *engine,
                  const struct prepared_setting *prepared)
{
    uint64_t digest = filter(engine, prepared);
    trial_require(session->machine == ON_PRETEND_GPU || digest == prepared->right_digest,
                  "the pixels are wrong");
}

static struct prepared_setting prepare(const struct setting *setting)
{
    const char *with_files = chain_with_files();
    struct prepared_setting prepared = {
        *setting, .chain = parse_chain(setting->chain ? setting->chain : with_files)};
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    prepared.right_digest = filter(engine, &prepared);
    camsieve_engine_destroy(engine);
    return prepared;
}

/* ---- Streams ---- */

enum { STREAM_FRAMES = 3 };

struct video {
    camsieve_chain *chains[STREAM_FRAMES];
    uint64_t right_digest;
};

/* Dark frames that differ a little, so that each result depends on the ones before. */
static uint64_t filter_video(const struct video *video, bool may_fail)
{
    static uint8_t pixels[HEIGHT * STRIDE];
    const camsieve_target target = CAMSIEVE_TARGET_INIT;
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    camsieve_engine *engine = cpu_engine(options);
    camsieve_frame *input, *result;
    assert_ok(wrap(CAMSIEVE_FORMAT_BGR, 1, pixels, STRIDE, &input));
    if (may_fail)
        trial_arm();
    camsieve_stream *stream;
    assert_true(attempt(camsieve_stream_create(engine, &stream)));
    uint64_t digest = 0;
    for (int i = 0; i < STREAM_FRAMES; i++) {
        for (size_t k = 0; k < sizeof pixels; k++)
            pixels[k] = (uint8_t)(40 + noise[k + 3 * (size_t)i] % 16);
        assert_true(attempt(camsieve_stream_run(stream, video->chains[i], input,
                                                i * INT64_C(30000000), &target, 1, &result)));
        digest = add_to_digest(digest, result);
        camsieve_frame_release(result);
    }
    camsieve_stream_destroy(stream);
    camsieve_frame_release(input);
    camsieve_engine_destroy(engine);
    return digest;
}

static void try_video(const void *user)
{
    const struct video *video = user;
    trial_require(filter_video(video, true) == video->right_digest, "the pixels are wrong");
}

void sweep_stream(const char *first, const char *later)
{
    chain_with_files();
    struct video video = {.chains = {parse_chain(first), parse_chain(later), parse_chain(later)}};
    video.right_digest = filter_video(&video, false);
    assert_true(sweep(CALL_ALLOCATION, try_video, &video) > 0);
    for (int i = 0; i < STREAM_FRAMES; i++)
        camsieve_chain_release(video.chains[i]);
}

/* ---- Trials ---- */

/* Unless CUDA is insisted on, an engine may start without it, and must say why. */
static camsieve_status create(const struct session *session, camsieve_engine **engine)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.backend = session->backend;
    options.threads = 3;
    options.spin = session->spin;
    options.cpu_only = session->machine == ON_CPU;
    camsieve_status status = camsieve_engine_create(&options, engine);
    trial_require((status == CAMSIEVE_OK) == (*engine != NULL), "the engine belies the status");
    const char *problem = *engine ? camsieve_engine_cuda_problem(*engine) : NULL;
    if (!problem || options.cpu_only)
        return status;
    trial_require(injected().failures && session->backend != CUDA, "CUDA did not start");
    trial_require(strstr(problem, "CUDA") || strstr(problem, "out of memory"), "no reason given");
    trial_require(camsieve_engine_backend(*engine) == CPU, "the engine did not fall back");
    return attempt_excused(status);
}

static void try_start(const void *user)
{
    const struct session *session = user;
    camsieve_engine *engine;
    trial_arm();
    if (!attempt(create(session, &engine)))
        return;
    check(session, engine, &session->first);
    camsieve_engine_destroy(engine);
}

static void try_change(const void *user)
{
    const struct session *session = user;
    camsieve_engine *engine;
    assert_ok(create(session, &engine));
    check(session, engine, &session->first);
    trial_arm();
    check(session, engine, &session->second);
    if (!injected().failures) /* the rest is only to see what a failure has left */
        inject_stop();
    check(session, engine, &session->first);
    camsieve_engine_destroy(engine);
}

static void need(enum machine machine)
{
    if (machine != ON_CPU)
        camsieve_engine_destroy(gpu_engine(DEFAULT_OPTIONS));
}

void sweep_starts(enum machine machine, enum call_kind kind)
{
    need(machine);
    struct session session = {machine, CAMSIEVE_BACKEND_AUTO, .first = prepare(&usual)};
    int calls = sweep(kind, try_start, &session);
    if (machine != ON_CPU) {
        session.backend = CUDA;
        session.spin = true;
        calls += sweep(kind, try_start, &session);
    }
    camsieve_chain_release(session.first.chain);
    print_message("%d calls\n", calls);
    assert_true(calls > 0);
}

void sweep_changes(enum machine machine, enum call_kind kind)
{
    need(machine);
    int calls = 0;
    for (int i = 0; i < (machine == ON_CPU ? CPU_CHANGES : LENGTH(changes)); i++) {
        if (changes[i].to.chain == people_chain && !has_model())
            continue; /* test_allocations.c reports that */
        struct session session = {machine, machine == ON_CPU ? CPU : CUDA,
                                  .first = prepare(changes[i].from),
                                  .second = prepare(&changes[i].to)};
        calls += sweep(kind, try_change, &session);
        camsieve_chain_release(session.first.chain);
        camsieve_chain_release(session.second.chain);
    }
    print_message("%d calls\n", calls);
    assert_true(calls > 0);
}
