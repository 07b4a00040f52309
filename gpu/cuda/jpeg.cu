/* Decoding a baseline JPEG in four kernels. The arithmetic is in ops/jpeg_*.h.
 *
 *   synchronise   a thread for each slice of bits finds the state in which that slice starts
 *   stitch        one block repairs groups of slices that started wrongly, and adds up the groups
 *   list          a thread for each slice notes where its blocks start, and their DC values
 *   transform     a thread for each 8x8 block reads its coefficients and makes its pixels
 *
 * Blocks of threads meet only between kernels. None waits for another, so a card may run as few at
 * a time as it likes. Coefficients never reach global memory, and unwanted chroma is never read.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"
#include "ops/jpeg_block.h"

constexpr int THREADS = JPEG_GROUP_THREADS, WARP = 32;

/* Every symbol is looked up at a place of its own, which shared memory serves best. */
template <typename Table> static __device__ void share(Table *shared, const Table *table)
{
    for (unsigned i = threadIdx.x; i < sizeof(Table) / sizeof(int); i += blockDim.x)
        reinterpret_cast<int *>(shared)[i] = reinterpret_cast<const int *>(table)[i];
    __syncthreads();
}

/* An exclusive prefix sum: that of the threads before this one. The whole block must call it. */
static __device__ jpeg_sums sum_before(jpeg_sums own, jpeg_sums *total)
{
    __shared__ jpeg_sums of_warps[THREADS / WARP];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    jpeg_sums sums = own;
    for (int distance = 1; distance < WARP; distance *= 2) {
        jpeg_sums left = {
            __shfl_up_sync(~0u, sums.blocks, distance), __shfl_up_sync(~0u, sums.y, distance),
            __shfl_up_sync(~0u, sums.u, distance), __shfl_up_sync(~0u, sums.v, distance)};
        if (lane >= distance)
            sums = jpeg_add_sums(sums, left);
    }
    if (lane == WARP - 1)
        of_warps[warp] = sums;
    __syncthreads();
    *total = {};
    for (int i = 0; i < THREADS / WARP; i++) {
        if (i == warp)
            sums = jpeg_add_sums(sums, *total);
        *total = jpeg_add_sums(*total, of_warps[i]);
    }
    __syncthreads();
    return jpeg_subtract_sums(sums, own);
}

/* Decode a group's slices until each starts as its neighbour ends, and record them. Each round
 * settles one more slice at least. Returns the rounds taken. The whole block must call it.
 *
 * The first time, the group's start is unknown, and a lead-in is decoded to guess it. A repair
 * takes it from the group before, and decodes only the slices that this changes. */
template <bool IS_REPAIR>
static __device__ int settle_group(const jpeg_scan &scan, const jpeg_codes *codes,
                                   const jpeg_work &work, int group)
{
    __shared__ int exits[THREADS];
    __shared__ bool repeats[THREADS];
    int thread = threadIdx.x, first_thread = IS_REPAIR ? JPEG_LEAD_IN_SLICES : 0;
    int index = group * JPEG_GROUP_SLICES - JPEG_LEAD_IN_SLICES + thread;
    bool has_slice = thread >= first_thread && index >= 0 && index < scan.slice_count;

    jpeg_slice slice = {};
    jpeg_trace trace = {JPEG_NO_STATE, JPEG_NO_STATE, {}};
    int entry = JPEG_START_STATE;
    if (has_slice)
        slice = jpeg_slice_at(&scan, index, jpeg_find_segment(&scan, index));
    if (has_slice && IS_REPAIR) {
        trace = work.records[index].trace;
        entry = thread == first_thread ? work.records[index - 1].trace.exit : trace.entry;
    }
    bool follows = has_slice && thread > first_thread && !slice.is_first;
    repeats[thread] = follows && jpeg_is_repeat(&scan, &slice);
    __syncthreads();
    int source = thread - 1;
    while (follows && repeats[source])
        source--;

    int rounds = 0;
    for (bool is_stale = has_slice && entry != trace.entry;
         __syncthreads_or(is_stale) && rounds < THREADS; rounds++) {
        if (is_stale)
            trace = jpeg_trace_slice(&scan, codes, &slice, entry);
        exits[thread] = trace.exit;
        __syncthreads();
        if (follows)
            entry = exits[source];
        is_stale = has_slice && entry != trace.entry;
    }

    bool is_own = has_slice && thread >= JPEG_LEAD_IN_SLICES;
    jpeg_sums total, before = sum_before(is_own ? trace.sums : jpeg_sums{}, &total);
    if (is_own)
        work.records[index] = {trace, before, slice.segment};
    if (thread == 0)
        work.group_sums[group] = total;
    return rounds;
}

static __global__ void __launch_bounds__(THREADS) synchronise_kernel(jpeg_scan scan, jpeg_work work)
{
    __shared__ jpeg_codes codes;
    share(&codes, &scan.tables->codes);
    settle_group<false>(scan, &codes, work, blockIdx.x);
}

/* The first group after `group` that starts wrongly, or the number of groups. */
static __device__ int next_to_repair(const jpeg_scan &scan, const jpeg_work &work, int group)
{
    __shared__ int found;
    int groups = jpeg_group_count(&scan);
    __syncthreads(); /* the last repair's records are written, and `found` has been read */
    if (threadIdx.x == 0)
        found = groups;
    __syncthreads();
    for (int i = group + 1 + threadIdx.x; i < groups; i += THREADS)
        if (jpeg_is_out_of_step(&scan, &work, i * JPEG_GROUP_SLICES)) {
            atomicMin(&found, i);
            break;
        }
    __syncthreads();
    return found;
}

/* Repairs go in order, since each may change how the next group starts. Most frames need none. */
static __global__ void __launch_bounds__(THREADS) stitch_kernel(jpeg_scan scan, jpeg_work work)
{
    __shared__ jpeg_codes codes;
    int groups = jpeg_group_count(&scan), group = next_to_repair(scan, work, 0);
    if (group < groups)
        share(&codes, &scan.tables->codes);
    for (int rounds = 0; group < groups && rounds < JPEG_REPAIR_ROUNDS;) {
        rounds += settle_group<true>(scan, &codes, work, group);
        group = next_to_repair(scan, work, group);
    }

    jpeg_sums carried = {};
    for (int first = 0; first < groups; first += THREADS) {
        int i = first + threadIdx.x;
        jpeg_sums total, before = sum_before(i < groups ? work.group_sums[i] : jpeg_sums{}, &total);
        if (i < groups)
            work.groups_before[i] = jpeg_add_sums(carried, before);
        carried = jpeg_add_sums(carried, total);
    }
}

/* One thread of a block speaks for it, because each store to the verdict crosses the bus. */
static __device__ void report(bool is_clean, jpeg_verdict *verdict)
{
    if (__syncthreads_or(!is_clean) && threadIdx.x == 0)
        atomicOr(&verdict->has_doubt, 1);
}

static __global__ void __launch_bounds__(THREADS)
    list_kernel(jpeg_scan scan, jpeg_work work, jpeg_verdict *verdict)
{
    __shared__ jpeg_codes codes;
    share(&codes, &scan.tables->codes);
    int index = blockIdx.x * THREADS + threadIdx.x;
    report(index >= scan.slice_count || jpeg_list_blocks(&scan, &codes, &work, index), verdict);
}

/* blockIdx.y is the plane. Neighbouring threads have neighbouring blocks, so stores coalesce. */
static __global__ void __launch_bounds__(JPEG_IDCT_THREADS)
    transform_kernel(jpeg_scan scan, const jpeg_block *blocks, image out, jpeg_verdict *verdict)
{
    /* A symbol says where its coefficient goes, and registers cannot be indexed. */
    __shared__ int16_t coefficients[JPEG_COEFFICIENTS][JPEG_IDCT_THREADS];
    __shared__ jpeg_huffman ac_table;
    int plane = blockIdx.y, first = blockIdx.x * JPEG_IDCT_THREADS, index = first + threadIdx.x;
    const jpeg_component component = scan.layout.components[plane];
    int count = jpeg_plane_blocks(&component);
    if (first >= count)
        return;
    /* Indexing `out` would make each thread copy it to local memory. */
    uint8_t *pixels = plane == 0 ? out.planes[0] : plane == 1 ? out.planes[1] : out.planes[2];
    size_t stride = plane == 0 ? out.strides[0] : plane == 1 ? out.strides[1] : out.strides[2];
    share(&ac_table, &scan.tables->codes.tables[component.ac_table]);
    report(index >= count ||
               jpeg_decode_block(&scan, &ac_table, blocks, plane, index,
                                 &coefficients[0][threadIdx.x], JPEG_IDCT_THREADS, pixels, stride),
           verdict);
    if (plane == 0 && index == 0)
        verdict->has_run = 1;
}

void launch_jpeg(const jpeg_scan *scan, const jpeg_work *work, const image *out, int planes,
                 jpeg_verdict *verdict, cudaStream_t stream)
{
    dim3 grid(divide_up(jpeg_plane_blocks(&scan->layout.components[0]), JPEG_IDCT_THREADS), planes);
    synchronise_kernel<<<jpeg_group_count(scan), THREADS, 0, stream>>>(*scan, *work);
    stitch_kernel<<<1, THREADS, 0, stream>>>(*scan, *work);
    list_kernel<<<divide_up(scan->slice_count, THREADS), THREADS, 0, stream>>>(*scan, *work,
                                                                               verdict);
    transform_kernel<<<grid, JPEG_IDCT_THREADS, 0, stream>>>(*scan, work->blocks, *out, verdict);
}

cudaError_t load_jpeg_kernels(void)
{
    return load_kernels(synchronise_kernel, stitch_kernel, list_kernel, transform_kernel);
}
