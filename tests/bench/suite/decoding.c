/* Decoding alone, against nvJPEG: from a JPEG in ordinary host memory to its planes on the GPU. */
#include "base/clock.h"
#include "bench/peers/jpeg_peer.h"
#include "camsieve_jpeg.h"
#include "comparison.h"

#include <stdlib.h>
#include <sys/param.h>

#define CASE_NS (500 * NS_PER_MS)

/* The standard lets an inverse DCT be 1 from the exact one, so two can differ by 2. */
enum { MAX_PEER_DIFFERENCE = 2, PLANES = 3 };

/* camsieve's has an engine, and the others have a peer. */
struct decoding_case {
    struct bench_case base;
    const struct workload *workload;
    unsigned frames_run;
    camsieve_engine *engine;
    const struct jpeg_peer *peer;
    struct jpeg_instance instance;
    bool could_start;
};

static bool decode_with_camsieve(struct bench_case *bench_case)
{
    struct decoding_case *ours = (struct decoding_case *)bench_case;
    camsieve_frame *jpeg = NULL;
    camsieve_status status =
        workload_input(ours->workload, ours->engine, true, ours->frames_run++, &jpeg);
    if (status == CAMSIEVE_OK)
        status = camsieve_jpeg_decode_only(ours->engine, jpeg);
    camsieve_frame_release(jpeg);
    return status == CAMSIEVE_OK || bench_case_fail(bench_case, "%s", camsieve_last_error());
}

static bool decode_with_peer(struct bench_case *bench_case)
{
    struct decoding_case *theirs = (struct decoding_case *)bench_case;
    const struct workload *workload = theirs->workload;
    const struct coded_frame *jpeg = &workload->jpegs[theirs->frames_run++ % workload->rotation];
    const char *problem = theirs->peer->decode(&theirs->instance, jpeg->bytes, jpeg->size);
    return !problem || bench_case_fail(bench_case, "%s", problem);
}

static struct decoding_case open_ours(const struct suite *suite, const struct workload *workload)
{
    struct decoding_case ours = {.base.run_frame = decode_with_camsieve,
                                 .workload = workload,
                                 .engine = suite->engines.pinned.engine,
                                 .could_start = suite->engines.pinned.engine};
    if (ours.engine) {
        camsieve_engine_set_spin(ours.engine, true);
        camsieve_engine_set_transfer(ours.engine, CAMSIEVE_TRANSFER_ZERO_COPY);
    } else {
        bench_case_fail(&ours.base, "%s", suite->engines.cuda_problem);
    }
    return ours;
}

static struct decoding_case open_peer(const struct suite *suite, const struct workload *workload,
                                      enum jpeg_method method)
{
    struct decoding_case theirs = {
        .base.run_frame = decode_with_peer,
        .workload = workload,
        .instance = {workload->spec.width, workload->spec.height, .method = method}};
    if (suite->engines.pinned.engine)
        theirs.peer = peer_load(&theirs.base, suite, "nvjpeg", "jpeg_peer");
    else
        bench_case_fail(&theirs.base, "%s", suite->engines.cuda_problem);
    const char *problem = theirs.peer ? theirs.peer->open(&theirs.instance) : NULL;
    if (problem)
        bench_case_fail(&theirs.base, "%s", problem);
    theirs.could_start = !theirs.base.problem[0];
    return theirs;
}

/* ---- Checking the planes ---- */

/* The timed call brings nothing back, so this runs the same decoder to planes on the host. */
static void check_ours(struct suite *suite, struct decoding_case *ours)
{
    struct engine_case whole = engine_case_make(&suite->engines, ours->workload, ZERO_COPY);
    if (engine_case_check(&whole) != PIXELS_RIGHT)
        bench_case_fail(&ours->base, "%s",
                        whole.base.problem[0] ? whole.base.problem : "wrong pixels");
}

static void check_peer(struct suite *suite, struct decoding_case *theirs)
{
    const camsieve_frame *expected = theirs->workload->expected[0];
    int width = camsieve_frame_width(expected), height = camsieve_frame_height(expected);
    uint8_t *actual = malloc((size_t)width * (size_t)height);
    if (!actual)
        die("out of memory");
    theirs->frames_run = 0;
    bool ok = decode_with_peer(&theirs->base);

    int largest = 0, different = 0, compared = 0;
    for (int plane = 0; ok && plane < PLANES; plane++) {
        size_t row_bytes = camsieve_format_row_bytes(CAMSIEVE_FORMAT_YUV422, plane, width);
        const char *problem = theirs->peer->fetch(&theirs->instance, plane, actual, row_bytes);
        ok = !problem || bench_case_fail(&theirs->base, "%s", problem);
        const uint8_t *row = camsieve_frame_plane(expected, plane);
        for (int y = 0; ok && y < height; y++, row += camsieve_frame_stride(expected, plane)) {
            for (size_t x = 0; x < row_bytes; x++, compared++) {
                int gap = abs(actual[(size_t)y * row_bytes + x] - row[x]);
                largest = MAX(largest, gap);
                different += gap != 0;
            }
        }
    }
    free(actual);
    if (ok)
        results_note(suite, "%s: %.1f%% of its samples differ from camsieve's, by at most %d",
                     theirs->instance.description, 100.0 * different / compared, largest);
    if (ok && largest > MAX_PEER_DIFFERENCE)
        bench_case_fail(&theirs->base, "it does not do the same job");
}

/* A case that could start and then met a problem is a fault, not a skip. */
static struct figure finish(struct suite *suite, const char *name, const char *method,
                            struct decoding_case *timed)
{
    const char *problem = timed->base.problem;
    if (!problem[0])
        (timed->engine ? check_ours : check_peer)(suite, timed);
    struct figure frame_ms = {.value = timed->base.timing.p50_ms};
    if (problem[0])
        frame_ms.skipped = timed->could_start
                               ? results_fault(suite, "FAILED: %s, %s: %s", name, method, problem)
                               : results_note(suite, "%s", problem);
    results_add(suite, name, method, frame_ms);
    if (timed->peer)
        timed->peer->close(&timed->instance);
    return frame_ms;
}

/* ---- The comparison ---- */

/* Its expected result is the JPEG's own planes. */
static void open_workload(struct workload *workload, const struct suite *suite, bool has_restarts)
{
    struct workload_spec spec = {.format = CAMSIEVE_FORMAT_JPEG,
                                 .width = 1920 / suite->shrink,
                                 .height = 1080 / suite->shrink,
                                 .has_restarts = has_restarts,
                                 .output_count = 1,
                                 .outputs = {workload_output(0, CAMSIEVE_FORMAT_YUV422)}};
    spec.outputs[0].range = CAMSIEVE_RANGE_FULL;
    camsieve_status status = camsieve_chain_parse("none", &spec.chain, NULL);
    if (status == CAMSIEVE_OK)
        status = workload_create(workload, &suite->engines, &spec);
    if (status == CAMSIEVE_OK)
        status = workload_expect(workload, &suite->engines);
    if (status != CAMSIEVE_OK)
        die("%s", workload_problem(status));
}

/* Neither, unless both were measured. */
static struct figure faster_of(struct figure a, struct figure b)
{
    return a.skipped || (!b.skipped && a.value < b.value) ? a : b;
}

static void compare_decoders(struct suite *suite, const char *name, bool has_restarts)
{
    static const char *const methods[] = {[HUFFMAN_ON_CPU] = "nvJPEG, Huffman on the CPU",
                                          [HUFFMAN_IN_KERNELS] = "nvJPEG, Huffman on the GPU",
                                          [HARDWARE_ENGINE] = "nvJPEG's hardware engine"};
    struct workload workload;
    open_workload(&workload, suite, has_restarts);
    struct decoding_case ours = open_ours(suite, &workload), theirs[JPEG_METHOD_COUNT];
    struct bench_case *cases[1 + JPEG_METHOD_COUNT] = {&ours.base};
    for (int i = 0; i < JPEG_METHOD_COUNT; i++) {
        theirs[i] = open_peer(suite, &workload, i);
        cases[1 + i] = &theirs[i].base;
    }
    int64_t case_ns = CASE_NS / suite->shrink;
    time_interleaved(cases, 1 + JPEG_METHOD_COUNT, case_ns,
                     clock_now_ns() + 2 * case_ns * (1 + JPEG_METHOD_COUNT));

    struct figure our_ms = finish(suite, name, "camsieve", &ours), their_ms[JPEG_METHOD_COUNT];
    for (int i = 0; i < JPEG_METHOD_COUNT; i++)
        their_ms[i] = finish(suite, name, methods[i], &theirs[i]);
    results_check(suite,
                  (struct check){name, "nvJPEG's faster CUDA back end", our_ms,
                                 faster_of(their_ms[HUFFMAN_ON_CPU], their_ms[HUFFMAN_IN_KERNELS]),
                                 SPEED_AT_LEAST, 15});
    results_check(suite, (struct check){name, methods[HARDWARE_ENGINE], our_ms,
                                        their_ms[HARDWARE_ENGINE], SPEED_AT_LEAST, 5});
    suite_workload_close(&workload);
}

void part_decoding(struct suite *suite)
{
    compare_decoders(suite, "Decoding on CUDA, 1080p", false);
    compare_decoders(suite, "Decoding on CUDA, 1080p with restart markers", true);
}
