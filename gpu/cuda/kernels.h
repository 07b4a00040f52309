/* The kernels' launchers, callable from C. Each only queues work on the stream: the caller waits,
 * and finds any failure with cudaGetLastError().
 */
#ifndef GPU_CUDA_KERNELS_H
#define GPU_CUDA_KERNELS_H

#include "ops/jpeg_slice.h"
#include "plan/plan.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The widest load or store of one thread. */
enum { CHUNK_BYTES = 16 };

/* Below, "the engine's own layout" is that of image_place(): each row starts on a multiple of
 * ROW_ALIGNMENT bytes, and a kernel may write the padding up to the next. */

/* ---- edges.cu ---- */

enum { FEW_ROWS_IN_FLIGHT = 3, MANY_ROWS_IN_FLIGHT = 6 };

struct launch_shape {
    int blocks;         /* about this many in all */
    int rows_in_flight; /* for each block: FEW_ or MANY_ */
};

/* All rows must start on a chunk, and be readable to the end of their last one. The outputs must
 * have the engine's own layout. Any of them may lie in mapped memory. */
void launch_edges(const struct task *task, struct launch_shape shape, cudaStream_t stream);

/* ---- box.cu ---- */

size_t box_scratch_bytes(const struct image *image);
void launch_box(const struct task *task, void *scratch, cudaStream_t stream);

/* ---- pixels.cu: the other passes, with a thread for each pixel ---- */

/* `pack` is NULL, or a PASS_PACK of the output that adds no bars, for the same kernel to do.
 * Outputs must have the engine's own layout, and may lie in mapped memory. */
void launch_pixels(enum pass_kind kind, const struct task *task, const struct task *pack,
                   cudaStream_t stream);

/* ---- pack.cu ---- */

/* The output must have the engine's own layout, and may lie in mapped memory. */
void launch_pack(const struct task *task, cudaStream_t stream);

/* ---- formula.cu ---- */

/* An element writes a few bytes at most, so the outputs had better not lie across the bus. */
void launch_formula(const struct task *task, cudaStream_t stream);
void launch_field_blur(const struct task *task, cudaStream_t stream);

/* ---- textbook.cu: PASS_BOX, or a single step of PASS_EDGES ---- */

void launch_textbook(enum pass_kind kind, const struct task *task, int block_width,
                     int block_height, cudaStream_t stream);

/* ---- move.cu ---- */

/* The rows of one plane, on their way across the bus. */
struct plane_move {
    const uint8_t *from;
    uint8_t *to;
    size_t from_stride, to_stride;
    int row_bytes, rows;
};

/* `to` must have the engine's own layout; `from` may have any alignment. */
void launch_move(const struct plane_move *move, int blocks, cudaStream_t stream);

enum { MAX_READ_RUNS = 4 };

/* The memory that the bus-limit kernel reads and writes, as runs of chunks. Step i of `length`
 * reads chunk i of each read run, none of which is longer than `length`. It writes chunks i,
 * i + length and so on of each write run. */
struct bus_load {
    int length;
    int read_count, write_count;
    struct chunk_run {
        uint8_t *start;
        int chunks;
    } reads[MAX_READ_RUNS], writes[MAX_OUTPUTS];
};

void launch_bus_limit(const struct bus_load *load, int blocks, cudaStream_t stream);

/* ---- jpeg.cu ---- */

/* The caller zeroes it. The pixels are libjpeg's if the kernels have run and have no doubt. */
struct jpeg_verdict {
    int has_run, has_doubt;
};

/* Decode the first `planes` planes into `out`, which must have the engine's own layout. */
void launch_jpeg(const struct jpeg_scan *scan, const struct jpeg_work *work,
                 const struct image *out, int planes, struct jpeg_verdict *verdict,
                 cudaStream_t stream);

/* ---- Loading ---- */

/* CUDA loads a kernel when it is first used, which would stall a key press. These do it now. */
cudaError_t load_edges_kernels(void);
cudaError_t load_box_kernels(void);
cudaError_t load_pixels_kernels(void);
cudaError_t load_pack_kernels(void);
cudaError_t load_formula_kernels(void);
cudaError_t load_textbook_kernels(void);
cudaError_t load_move_kernels(void);
cudaError_t load_jpeg_kernels(void);

#ifdef __cplusplus
}
#endif

#endif
