#include "cuda/decoder.h"

#include "cuda/device.h"
#include "cuda/state.h"
#include "frame/frame.h"
#include "frame/pool.h"
#include "jpeg/packet.h"

enum { PACKET_OFFSET = ROW_ALIGNMENT };

_Static_assert((int)JPEG_READ_AHEAD_BYTES <= JPEG_SPARE_BYTES, "a frame must have room to read");

static struct jpeg_verdict *verdict_of(const struct gpu_decoder *decoder)
{
    return (struct jpeg_verdict *)decoder->staging.memory;
}

static camsieve_status reserve_work(struct cuda_backend *cuda, const struct jpeg_scan *scan,
                                    struct jpeg_work *work)
{
    struct gpu_decoder *decoder = &cuda->decoder;
    size_t groups = (size_t)jpeg_group_count(scan);
    camsieve_status status = scratch_reserve_ample(&decoder->records, &cuda->device,
                                                   scan->slice_count * sizeof *work->records);
    if (status == CAMSIEVE_OK)
        status = scratch_reserve_ample(&decoder->sums, &cuda->device,
                                       2 * groups * sizeof *work->group_sums);
    if (status == CAMSIEVE_OK)
        status = scratch_reserve(&decoder->blocks, &cuda->device,
                                 scan->layout.blocks * sizeof *work->blocks);
    if (status != CAMSIEVE_OK)
        return status;
    work->records = (struct jpeg_record *)decoder->records.memory;
    work->group_sums = (struct jpeg_sums *)decoder->sums.memory;
    work->groups_before = work->group_sums + groups;
    work->blocks = (struct jpeg_block *)decoder->blocks.memory;
    return CAMSIEVE_OK;
}

/* The kernels read each bit several times, so even with zero-copy the packet goes over first. */
static camsieve_status send_packet(struct cuda_backend *cuda, camsieve_transfer transfer,
                                   const uint8_t *packet, size_t bytes)
{
    camsieve_status status = scratch_reserve_ample(&cuda->decoder.packet, &cuda->device, bytes);
    if (status != CAMSIEVE_OK)
        return status;
    uint8_t *to = cuda->decoder.packet.memory;
    if (transfer == CAMSIEVE_TRANSFER_COPY)
        return device_check(
            cudaMemcpyAsync(to, packet, bytes, cudaMemcpyHostToDevice, cuda->stream),
            "copying a JPEG to the GPU");
    struct plane_move move = {.from = packet, .to = to, .row_bytes = (int)bytes, .rows = 1};
    launch_move(&move, 2 * cuda->multiprocessors, cuda->stream);
    return CAMSIEVE_OK;
}

camsieve_status decoder_queue(struct cuda_backend *cuda, camsieve_transfer transfer,
                              const camsieve_frame *jpeg, const struct image *out, int planes)
{
    struct gpu_decoder *decoder = &cuda->decoder;
    const struct jpeg_description *description = &jpeg->jpeg.description;
    size_t size = jpeg->image.strides[0];
    camsieve_status status = scratch_reserve_ample(
        &decoder->staging, &cuda->mapped, PACKET_OFFSET + jpeg_packet_room(description, size));
    if (status != CAMSIEVE_OK)
        return status;

    struct jpeg_scan scan;
    uint8_t *packet = decoder->staging.memory + PACKET_OFFSET;
    size_t bytes = jpeg_packet_write(description, jpeg->image.planes[0], size, packet, &scan);
    if (!bytes)
        return CAMSIEVE_OK;
    struct jpeg_work work;
    status = reserve_work(cuda, &scan, &work);
    if (status == CAMSIEVE_OK)
        status = send_packet(cuda, transfer, packet, bytes);
    if (status != CAMSIEVE_OK)
        return status;

    jpeg_packet_place(&scan, decoder->packet.memory);
    *verdict_of(decoder) = (struct jpeg_verdict){0};
    launch_jpeg(&scan, &work, out, planes, verdict_of(decoder), cuda->stream);
    decoder->is_queued = true;
    return CAMSIEVE_OK;
}

bool cuda_has_decoded(const struct cuda_backend *cuda)
{
    const struct jpeg_verdict *verdict = verdict_of(&cuda->decoder);
    return cuda->decoder.is_queued && verdict->has_run && !verdict->has_doubt;
}

void decoder_free(struct cuda_backend *cuda)
{
    struct gpu_decoder *decoder = &cuda->decoder;
    scratch_free(&decoder->staging, 1, &cuda->mapped);
    scratch_free(&decoder->packet, 1, &cuda->device);
    scratch_free(&decoder->records, 1, &cuda->device);
    scratch_free(&decoder->sums, 1, &cuda->device);
    scratch_free(&decoder->blocks, 1, &cuda->device);
}
