/* One run on the GPU: decide where each picture lies, queue the passes, and wait.
 *
 * In zero-copy mode kernels read the input and write the results in mapped memory. All that lies
 * between passes stays on the GPU, and a kernel that only moves bytes does the crossing for passes
 * that would be wasteful on the bus. In copy mode cudaMemcpy does every crossing.
 * A JPEG crosses as it is, and is decoded into the scratch that its pixels would have gone to.
 */
#include "base/error.h"
#include "cuda/bus_load.h"
#include "cuda/device.h"
#include "cuda/state.h"
#include "frame/format.h"
#include "frame/frame.h"

struct gpu_run {
    struct cuda_backend *cuda;
    const struct cuda_settings *settings;
    const struct plan *plan;
    const struct bindings *bindings;
    camsieve_frame *const *frames; /* those of the bindings */
    struct image *mapped;          /* a frame as kernels see it; no planes if they cannot */
    struct image *images;          /* what the passes work on: the mapped frame, or scratch */
};

/* ---- Where pictures lie ---- */

static uint8_t *device_pointer(const uint8_t *host)
{
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, host) != cudaSuccess) {
        cudaGetLastError();
        return NULL;
    }
    return attributes.type == cudaMemoryTypeHost ? attributes.devicePointer : NULL;
}

static bool is_jpeg(const camsieve_frame *frame)
{
    return frame->image.format == CAMSIEVE_FORMAT_JPEG;
}

/* The caller's own memory may be pinned too, in which case CUDA knows its address on the GPU. */
static struct image mapped_view(const camsieve_frame *frame)
{
    struct image view = frame->image;
    for (int i = 0; !frame->mapped && i < camsieve_format_planes(view.format); i++) {
        view.planes[i] = device_pointer(frame->image.planes[i]);
        if (!view.planes[i])
            return (struct image){0};
    }
    return view;
}

/* Whether the first plane's rows can be accessed in whole, aligned chunks, as edges.cu does. */
static bool is_in_chunks(const struct gpu_run *run, int picture)
{
    const struct image *view = &run->mapped[picture];
    size_t row_bytes = camsieve_format_row_bytes(view->format, 0, view->width);
    return run->frames[picture]->mapped ||
           ((uintptr_t)view->planes[0] | view->strides[0] | row_bytes) % CHUNK_BYTES == 0;
}

static void use_in_place(struct gpu_run *run, int picture)
{
    if (run->mapped[picture].planes[0] && is_in_chunks(run, picture))
        run->images[picture] = run->mapped[picture];
}

static bool is_in_place(const struct gpu_run *run, int picture)
{
    return picture != NO_PICTURE &&
           run->images[picture].planes[0] == run->mapped[picture].planes[0];
}

/* Let a pass work directly on a mapped frame where its accesses are wide enough for the bus. Only
 * edges.cu reads that way; every kernel that makes results, but the box, writes that way. A picture
 * that another pass also reads stays in GPU memory, or its bytes would cross the bus twice. */
static void place_for_pass(struct gpu_run *run, const struct pass *pass)
{
    const struct picture *pictures = run->plan->pictures;
    if (pass->kind == PASS_EDGES && pass->in == INPUT_PICTURE &&
        pictures[INPUT_PICTURE].readers == 1)
        use_in_place(run, INPUT_PICTURE);
    for (int i = 0; i < MAX_PASS_OUTPUTS && pass->kind != PASS_BOX; i++)
        if (pass->out[i] != NO_PICTURE && !pictures[pass->out[i]].readers)
            use_in_place(run, pass->out[i]);
}

static camsieve_status place_pictures(struct gpu_run *run)
{
    const struct plan *plan = run->plan;
    struct cuda_backend *cuda = run->cuda;
    bool zero_copy = run->settings->transfer == CAMSIEVE_TRANSFER_ZERO_COPY;
    for (int i = 0; i < plan->picture_count; i++) {
        run->images[i] = plan_image(plan, run->bindings, i);
        bool is_mapped =
            zero_copy && run->frames[i] && !is_jpeg(run->frames[i]) && !plan->pictures[i].asset;
        run->mapped[i] = is_mapped ? mapped_view(run->frames[i]) : (struct image){0};
    }
    camsieve_status status = gpu_assets_place(&cuda->assets, &cuda->device, plan, run->frames,
                                              run->images, cuda->stream);
    if (status != CAMSIEVE_OK)
        return status;

    /* The textbook kernels keep every picture in mapped memory, as tutorials do. */
    if (zero_copy && plan->job.textbook) {
        for (int i = 0; i < plan->picture_count; i++)
            if (run->mapped[i].planes[0])
                run->images[i] = run->mapped[i];
        return scratch_place(cuda->mapped_pictures, &cuda->mapped, plan, run->images);
    }
    for (int i = 0; i < plan->pass_count; i++)
        place_for_pass(run, &plan->passes[i]);
    return scratch_place(cuda->device_pictures, &cuda->device, plan, run->images);
}

/* ---- Crossing the bus ---- */

/* Bring the input to its scratch, or take a result from its scratch to its frame. */
static cudaError_t transfer(const struct gpu_run *run, int picture)
{
    if (picture == NO_PICTURE || !run->frames[picture] || is_in_place(run, picture))
        return cudaSuccess;
    bool is_input = picture == INPUT_PICTURE;
    bool by_kernel = run->mapped[picture].planes[0];
    const struct image *host = by_kernel ? &run->mapped[picture] : &run->frames[picture]->image;
    const struct image *from = is_input ? host : &run->images[picture];
    const struct image *to = is_input ? &run->images[picture] : host;

    cudaError_t error = cudaSuccess;
    int planes = is_input ? plan_input_planes(run->plan) : camsieve_format_planes(host->format);
    for (int i = 0; !error && i < planes; i++) {
        size_t row_bytes = camsieve_format_row_bytes(host->format, i, host->width);
        int rows = camsieve_format_rows(host->format, i, host->height);
        if (run->frames[picture]->mapped) /* both sides are padded alike: move whole rows */
            row_bytes = host->strides[i];
        struct plane_move move = {from->planes[i], to->planes[i],  from->strides[i],
                                  to->strides[i],  (int)row_bytes, rows};
        if (by_kernel)
            launch_move(&move, 2 * run->cuda->multiprocessors, run->cuda->stream);
        else
            error =
                cudaMemcpy2DAsync(move.to, move.to_stride, move.from, move.from_stride, row_bytes,
                                  (size_t)rows, cudaMemcpyDefault, run->cuda->stream);
    }
    return error;
}

/* A plan's tables go to the GPU once, before its first run. */
static camsieve_status upload_constants(struct cuda_backend *cuda, const struct plan *plan)
{
    if (!plan->constant_bytes || cuda->constants_serial == plan->serial)
        return CAMSIEVE_OK;
    camsieve_status status = scratch_reserve(&cuda->constants, &cuda->device, plan->constant_bytes);
    if (status == CAMSIEVE_OK)
        status = device_check(cudaMemcpyAsync(cuda->constants.memory, plan->constants,
                                              plan->constant_bytes, cudaMemcpyHostToDevice,
                                              cuda->stream),
                              "copying a filter's tables to the GPU");
    cuda->constants_serial = status == CAMSIEVE_OK ? plan->serial : 0;
    return status;
}

/* ---- Launch shapes ---- */

/* The shape for a kernel with this traffic. While it is being tuned, the launch that follows is
 * timed up to end_trial(). One run times only one kernel. */
static struct launch_shape begin_trial(struct cuda_backend *cuda, struct traffic traffic,
                                       bool *timed)
{
    struct trial *trial = tuner_find(&cuda->tuner, traffic);
    *timed = trial_is_open(trial) && !cuda->trial;
    if (*timed) {
        cuda->trial = trial;
        cudaEventRecord(cuda->trial_start, cuda->stream);
    }
    return trial_shape(trial);
}

static void end_trial(struct cuda_backend *cuda, bool timed)
{
    if (timed)
        cudaEventRecord(cuda->trial_end, cuda->stream);
}

/* ---- Passes ---- */

static void queue_edges(const struct gpu_run *run, const struct pass *pass, const struct task *task)
{
    struct cuda_backend *cuda = run->cuda;
    struct traffic traffic = {.width = task->in.width,
                              .height = task->in.height,
                              .halo = pass->with.edges.box + pass->with.edges.sobel,
                              .limited = pass->with.edges.limited};
    if (is_in_place(run, pass->in))
        traffic.read_planes = (int)camsieve_format_row_bytes(task->in.format, 0, 2) / 2;
    for (int i = 0; i < MAX_PASS_OUTPUTS; i++)
        traffic.written_planes += is_in_place(run, pass->out[i]);

    bool timed = false;
    struct launch_shape shape = {2 * cuda->multiprocessors, MANY_ROWS_IN_FLIGHT};
    if (traffic.read_planes || traffic.written_planes)
        shape = begin_trial(cuda, traffic, &timed);
    launch_edges(task, shape, cuda->stream);
    end_trial(cuda, timed);
}

static bool is_by_pixel(enum pass_kind kind)
{
    return kind == PASS_COLOUR || kind == PASS_REMAP || kind == PASS_RESAMPLE ||
           kind == PASS_POINT || kind == PASS_STENCIL || kind == PASS_LINE;
}

/* Whether the kernel of `pass` can do the next pass too: pack its result, across the bus. */
static bool can_also_pack(const struct gpu_run *run, const struct pass *pass)
{
    const struct plan *plan = run->plan;
    const struct pass *next = pass + 1;
    if (!is_by_pixel(pass->kind) || plan->job.textbook || next == plan->passes + plan->pass_count)
        return false;
    if (next->kind != PASS_PACK || next->in != pass->out[0] || !is_in_place(run, next->out[0]))
        return false;
    const struct pack *pack = &next->with.pack;
    const struct image *out = &run->images[next->out[0]];
    return pack->x == 0 && pack->y == 0 && (size_t)out->width <= round_up(pack->width, 2) &&
           (size_t)out->height <= round_up(pack->height, 2);
}

static struct task task_of(const struct gpu_run *run, const struct pass *pass)
{
    return plan_task(pass, run->images, run->bindings, run->cuda->constants.memory);
}

static camsieve_status queue_box(struct cuda_backend *cuda, const struct task *task)
{
    camsieve_status status =
        scratch_reserve(&cuda->box_sums, &cuda->device, box_scratch_bytes(&task->in));
    if (status == CAMSIEVE_OK)
        launch_box(task, cuda->box_sums.memory, cuda->stream);
    return status;
}

/* `pack` is NULL, or the next pass if the same kernel does it. */
static camsieve_status queue_pass(const struct gpu_run *run, const struct pass *pass,
                                  const struct pass *pack)
{
    struct cuda_backend *cuda = run->cuda;
    struct task task = task_of(run, pass);
    struct task packing = pack ? task_of(run, pack) : task;
    camsieve_status status = CAMSIEVE_OK;
    if (run->plan->job.textbook && (pass->kind == PASS_EDGES || pass->kind == PASS_BOX))
        launch_textbook(pass->kind, &task, run->settings->block_width, run->settings->block_height,
                        cuda->stream);
    else if (pass->kind == PASS_EDGES)
        queue_edges(run, pass, &task);
    else if (pass->kind == PASS_BOX)
        status = queue_box(cuda, &task);
    else if (pass->kind == PASS_PACK)
        launch_pack(&task, cuda->stream);
    else if (pass->kind == PASS_FORMULA)
        launch_formula(&task, cuda->stream);
    else if (pass->kind == PASS_FIELD_BLUR)
        launch_field_blur(&task, cuda->stream);
    else if (pass->kind == PASS_NET)
        status = gpu_net_queue(&cuda->net, &cuda->device, pass->with.model, &task.in, &task.out[0],
                               cuda->stream);
    else
        launch_pixels(pass->kind, &task, pack ? &packing : NULL, cuda->stream);
    if (status != CAMSIEVE_OK)
        return status;

    cudaError_t error = cudaSuccess;
    for (int i = 0; !error && i < MAX_PASS_OUTPUTS; i++)
        error = transfer(run, pass->out[i]);
    return device_check(error, "copying a result from the GPU");
}

static camsieve_status queue_input(const struct gpu_run *run)
{
    const camsieve_frame *input = run->frames[INPUT_PICTURE];
    if (!is_jpeg(input))
        return device_check(transfer(run, INPUT_PICTURE), "copying a frame to the GPU");
    return decoder_queue(run->cuda, run->settings->transfer, input, &run->images[INPUT_PICTURE],
                         plan_input_planes(run->plan));
}

static camsieve_status queue_plan(struct gpu_run *run)
{
    camsieve_status status = place_pictures(run);
    if (status == CAMSIEVE_OK)
        status = upload_constants(run->cuda, run->plan);
    if (status == CAMSIEVE_OK && run->plan->pictures[INPUT_PICTURE].readers) {
        status = queue_input(run);
        if (is_jpeg(run->frames[INPUT_PICTURE]) && !run->cuda->decoder.is_queued)
            return status;
    }
    for (int i = 0; status == CAMSIEVE_OK && i < run->plan->pass_count;) {
        const struct pass *pass = &run->plan->passes[i];
        const struct pass *pack = can_also_pack(run, pass) ? pass + 1 : NULL;
        status = queue_pass(run, pass, pack);
        i += pack ? 2 : 1;
    }
    return status;
}

static camsieve_status queue_bus_limit(const struct gpu_run *run)
{
    struct bus_load load;
    camsieve_status status = bus_load_describe(run->plan, run->frames, &load);
    if (status != CAMSIEVE_OK)
        return status;
    struct traffic traffic = {.width = run->plan->job.width,
                              .height = run->plan->job.height,
                              .read_planes = load.read_count,
                              .halo = -1};
    for (int i = 0; i < load.write_count; i++)
        traffic.written_planes += divide_up(load.writes[i].chunks, load.length);
    bool timed = false;
    struct launch_shape shape = begin_trial(run->cuda, traffic, &timed);
    /* The tuner's shapes are for edges.cu. A block of this kernel has as many bytes in flight as
     * two rows there. */
    launch_bus_limit(&load, shape.blocks * shape.rows_in_flight / 2, run->cuda->stream);
    end_trial(run->cuda, timed);
    return CAMSIEVE_OK;
}

/* ---- The run ---- */

static cudaError_t wait_for_gpu(const struct cuda_backend *cuda, bool spin)
{
    if (spin)
        return cudaStreamSynchronize(cuda->stream);
    cudaError_t error = cudaEventRecord(cuda->finished, cuda->stream);
    if (!error)
        return cudaEventSynchronize(cuda->finished);
    cudaStreamSynchronize(cuda->stream);
    return error;
}

static camsieve_status begin_run(struct cuda_backend *cuda)
{
    cuda->trial = NULL;
    cuda->decoder.is_queued = false;
    return device_check(device_select(cuda->gpu), "choosing the GPU");
}

/* `status` is that of queuing the work. */
static camsieve_status end_run(struct cuda_backend *cuda, const struct cuda_settings *settings,
                               camsieve_status status)
{
    if (status == CAMSIEVE_OK)
        status = device_check(cudaGetLastError(), "launching a kernel");

    /* Wait after a failure too: the frames must not return to the pool while kernels use them. */
    cudaError_t error = wait_for_gpu(cuda, settings->spin);
    float time_ms = 0;
    if (status == CAMSIEVE_OK && !error && cuda->trial) {
        error = cudaEventElapsedTime(&time_ms, cuda->trial_start, cuda->trial_end);
        trial_record(cuda->trial, time_ms);
    }
    return status != CAMSIEVE_OK ? status : device_check(error, "filtering");
}

camsieve_status cuda_run(struct cuda_backend *cuda, const struct cuda_settings *settings,
                         const struct plan *plan, const struct bindings *bindings)
{
    if (!plan->pass_count) {
        cuda->trial = NULL;
        return CAMSIEVE_OK;
    }
    camsieve_status status = begin_run(cuda);
    if (status != CAMSIEVE_OK)
        return status;
    struct gpu_run run = {
        cuda, settings, plan, bindings, bindings->frames, cuda->mapped_views, cuda->images};
    bool is_bus_limit = settings->kernel == CAMSIEVE_KERNEL_BUS_LIMIT;
    return end_run(cuda, settings, is_bus_limit ? queue_bus_limit(&run) : queue_plan(&run));
}

camsieve_status cuda_decode(struct cuda_backend *cuda, const struct cuda_settings *settings,
                            const camsieve_frame *jpeg)
{
    struct image out = {
        .format = jpeg->jpeg.format, .width = jpeg->image.width, .height = jpeg->image.height};
    camsieve_status status = begin_run(cuda);
    if (status == CAMSIEVE_OK)
        status = scratch_reserve(cuda->device_pictures, &cuda->device, image_bytes(&out));
    if (status != CAMSIEVE_OK)
        return status;
    image_place(&out, cuda->device_pictures->memory);
    return end_run(
        cuda, settings,
        decoder_queue(cuda, settings->transfer, jpeg, &out, camsieve_format_planes(out.format)));
}
