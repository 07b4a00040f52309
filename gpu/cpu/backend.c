#include "cpu/backend.h"

#include "base/error.h"
#include "cpu/group.h"
#include "cpu/loops.h"
#include "cpu/net.h"
#include "cpu/workers.h"
#include "frame/format.h"
#include "frame/frame.h"
#include "plan/scratch.h"

#include <stdlib.h>

/* A smaller band is done before another thread has woken up for it. */
enum { MIN_BAND_PIXELS = 16384 };

/* With several bands each, a thread that wakes late or runs slowly just takes fewer. */
enum { BANDS_PER_THREAD = 4 };

/* A pass by itself repeats no work where bands meet. With few threads it gets this many, since the
 * others would idle for long while one finishes a large last band. */
enum { FINE_BANDS = 24 };

struct cpu_backend {
    struct workers *workers;
    int threads;
    camsieve_isa isa;
    const band_loop *loops;
    struct allocator allocator;
    struct scratch pictures[MAX_PICTURES];
    struct scratch rows; /* each thread's row buffers and strips */
    struct scratch net;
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
    scratch_free(&cpu->net, 1, &cpu->allocator);
    free(cpu);
}

struct banded_group {
    const struct group *group;
    const struct image *images;
    const struct bindings *bindings;
    const band_loop *loops;
    int height, band_count;
    uint8_t *memory;
    size_t row_bytes, thread_bytes;
};

static void run_band(void *user, int index, int thread)
{
    const struct banded_group *work = user;
    struct band band = {
        .top = work->height * index / work->band_count,
        .bottom = work->height * (index + 1) / work->band_count,
        .rows = work->memory + (size_t)thread * work->thread_bytes,
        .row_bytes = work->row_bytes,
    };
    group_run(work->group, work->images, work->bindings, work->loops, band,
              band_row(&band, BAND_ROWS));
}

/* A box sums a whole window before each band's first row, so it gets one band a thread. */
static int most_bands(const struct cpu_backend *cpu, const struct pass *pass)
{
    return cpu->threads == 1 || pass->kind == PASS_BOX ? cpu->threads
                                                       : BANDS_PER_THREAD * cpu->threads;
}

static camsieve_status run_group(struct cpu_backend *cpu, const struct group *group,
                                 const struct image images[], const struct bindings *bindings)
{
    struct banded_group work = {group, images, bindings, .loops = cpu->loops};
    int pixels = 0;
    int width = group->passes->in == NO_PICTURE ? 0 : images[group->passes->in].width;
    for (const struct pass *pass = group->passes; pass < group->passes + group->count; pass++) {
        const struct image *out = &images[pass->kind == PASS_EDGES ? pass->in : pass->out[0]];
        pixels = max_int(pixels, out->width * out->height);
        width = max_int(width, out->width);
        work.height = out->height;
    }
    int bands = most_bands(cpu, group->passes);
    if (bands > cpu->threads && group->count == 1 && group->passes->kind != PASS_EDGES)
        bands = max_int(bands, FINE_BANDS);
    work.band_count = clamp_int(pixels / MIN_BAND_PIXELS, 1, min_int(bands, work.height));
    work.row_bytes = band_row_bytes(width);
    work.thread_bytes = BAND_ROWS * work.row_bytes + group_strip_bytes(group);
    size_t threads = (size_t)min_int(work.band_count, cpu->threads);
    camsieve_status status =
        scratch_reserve(&cpu->rows, &cpu->allocator, threads * work.thread_bytes);
    if (status != CAMSIEVE_OK)
        return status;
    work.memory = cpu->rows.memory;
    workers_run(cpu->workers, run_band, &work, work.band_count);
    return CAMSIEVE_OK;
}

static camsieve_status run_net(struct cpu_backend *cpu, const struct pass *pass,
                               const struct image images[])
{
    return cpu_net_run(pass->with.model, &images[pass->in], &images[pass->out[0]], cpu->isa,
                       cpu->workers, &cpu->net, &cpu->allocator);
}

static bool is_read_from(const struct plan *plan, const struct pass *pass, int picture)
{
    bool is_read = false;
    for (; !is_read && pass < plan->passes + plan->pass_count; pass++) {
        is_read = pass->in == picture;
        for (int i = 0; i < MAX_AUX; i++)
            is_read |= pass->aux[i] == picture;
    }
    return is_read;
}

/* Give each of the group's results that is no frame the first memory whose picture is no longer
 * read. The plan's own numbers do not serve: by them a group could overwrite its input. `holders`
 * has the picture in each of cpu->pictures. */
static camsieve_status place_results(struct cpu_backend *cpu, const struct group *group,
                                     int holders[], struct image images[])
{
    const int *results = group->passes[group->count - 1].out;
    for (int i = 0, slot = 0; i < MAX_PASS_OUTPUTS; i++) {
        if (results[i] == NO_PICTURE || images[results[i]].planes[0])
            continue;
        while (holders[slot] != NO_PICTURE &&
               is_read_from(group->plan, group->passes, holders[slot]))
            slot++;
        struct image *image = &images[results[i]];
        camsieve_status status =
            scratch_reserve(&cpu->pictures[slot], &cpu->allocator, image_bytes(image));
        if (status != CAMSIEVE_OK)
            return status;
        image_place(image, cpu->pictures[slot].memory);
        holders[slot++] = results[i];
    }
    return CAMSIEVE_OK;
}

camsieve_status cpu_run(struct cpu_backend *cpu, const struct plan *plan,
                        const struct bindings *bindings)
{
    camsieve_frame *const *frames = bindings->frames;
    struct image images[MAX_PICTURES];
    int holders[MAX_PICTURES];
    for (int i = 0; i < MAX_PICTURES; i++)
        holders[i] = NO_PICTURE;
    for (int i = 0; i < plan->picture_count; i++)
        images[i] = frames[i] ? frames[i]->image : plan_image(plan, bindings, i);
    camsieve_status status = CAMSIEVE_OK;
    for (int first = 0; status == CAMSIEVE_OK && first < plan->pass_count;) {
        struct group group = group_from(plan, first, most_bands(cpu, &plan->passes[first]));
        status = place_results(cpu, &group, holders, images);
        if (status == CAMSIEVE_OK)
            status = group.passes->kind == PASS_NET ? run_net(cpu, group.passes, images)
                                                    : run_group(cpu, &group, images, bindings);
        first += group.count;
    }
    return status;
}

struct allocator *cpu_allocator(struct cpu_backend *cpu)
{
    return &cpu->allocator;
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
