#include "cpu/backend.h"

#include "base/error.h"
#include "cpu/loops.h"
#include "cpu/workers.h"
#include "frame/format.h"
#include "frame/frame.h"
#include "plan/scratch.h"

#include <stdlib.h>

/* A smaller band is done before another thread has woken up for it. */
enum { MIN_BAND_PIXELS = 16384 };

/* With several bands each, a thread that wakes late or runs slowly just takes fewer. */
enum { BANDS_PER_THREAD = 4 };

struct cpu_backend {
    struct workers *workers;
    int threads;
    camsieve_isa isa;
    const band_loop *loops;
    struct allocator allocator;
    struct scratch pictures[MAX_PICTURES];
    struct scratch rows; /* each thread's row buffers */
};

static void *allocate_pages(size_t bytes)
{
    return aligned_alloc(PAGE_BYTES, bytes);
}

camsieve_status cpu_create(int threads, struct cpu_backend **cpu)
{
    struct cpu_backend *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->threads = threads;
    made->allocator = (struct allocator){"memory", allocate_pages, free, 0};
    cpu_set_isa(made, avx2_loops() ? CAMSIEVE_ISA_AVX2 : CAMSIEVE_ISA_PORTABLE);
    camsieve_status status = workers_start(threads - 1, &made->workers);
    if (status == CAMSIEVE_OK)
        *cpu = made;
    else
        free(made);
    return status;
}

void cpu_destroy(struct cpu_backend *cpu)
{
    if (!cpu)
        return;
    workers_stop(cpu->workers);
    scratch_free(cpu->pictures, MAX_PICTURES, &cpu->allocator);
    scratch_free(&cpu->rows, 1, &cpu->allocator);
    free(cpu);
}

struct banded_task {
    struct task task;
    band_loop loop;
    int height, band_count;
    uint8_t *rows;
    size_t row_bytes;
};

static void run_band(void *user, int index, int thread)
{
    const struct banded_task *work = user;
    struct band band = {
        .top = work->height * index / work->band_count,
        .bottom = work->height * (index + 1) / work->band_count,
        .rows = work->rows + (size_t)thread * BAND_ROWS * work->row_bytes,
        .row_bytes = work->row_bytes,
    };
    work->loop(&work->task, &band);
}

static camsieve_status run_pass(struct cpu_backend *cpu, const struct pass *pass,
                                const struct image images[], const uint8_t *constants)
{
    struct banded_task work = {.task = plan_task(pass, images, constants),
                               .loop = cpu->loops[pass->kind]};
    const struct image *out = pass->kind == PASS_EDGES ? &work.task.in : &work.task.out[0];
    work.height = out->height;
    /* A box sums a whole window before each band's first row, so it gets one band a thread. */
    int most = cpu->threads == 1 || pass->kind == PASS_BOX ? cpu->threads
                                                           : BANDS_PER_THREAD * cpu->threads;
    work.band_count =
        clamp_int(out->width * out->height / MIN_BAND_PIXELS, 1, min_int(most, out->height));
    size_t threads = (size_t)min_int(work.band_count, cpu->threads);
    work.row_bytes = band_row_bytes(max_int(work.task.in.width, out->width));
    camsieve_status status =
        scratch_reserve(&cpu->rows, &cpu->allocator, threads * BAND_ROWS * work.row_bytes);
    if (status != CAMSIEVE_OK)
        return status;
    work.rows = cpu->rows.memory;
    workers_run(cpu->workers, run_band, &work, work.band_count);
    return CAMSIEVE_OK;
}

camsieve_status cpu_run(struct cpu_backend *cpu, const struct plan *plan,
                        camsieve_frame *const frames[])
{
    struct image images[MAX_PICTURES];
    for (int i = 0; i < plan->picture_count; i++)
        images[i] = frames[i] ? frames[i]->image : plan->pictures[i].shape;
    camsieve_status status = scratch_place(cpu->pictures, &cpu->allocator, plan, images);
    for (int i = 0; status == CAMSIEVE_OK && i < plan->pass_count; i++)
        status = run_pass(cpu, &plan->passes[i], images, plan->constants);
    return status;
}

camsieve_status cpu_set_isa(struct cpu_backend *cpu, camsieve_isa isa)
{
    const band_loop *loops = isa == CAMSIEVE_ISA_PORTABLE ? portable_loops()
                             : isa == CAMSIEVE_ISA_AVX2   ? avx2_loops()
                                                          : NULL;
    if (!loops)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "this processor lacks that instruction set");
    cpu->isa = isa;
    cpu->loops = loops;
    return CAMSIEVE_OK;
}

camsieve_isa cpu_isa(const struct cpu_backend *cpu)
{
    return cpu->isa;
}

int cpu_threads(const struct cpu_backend *cpu)
{
    return cpu->threads;
}

size_t cpu_allocations(const struct cpu_backend *cpu)
{
    return cpu->allocator.allocations;
}
