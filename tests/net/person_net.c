/* The person network by itself, on one core.
 *
 *   person_net time FOLDER [NETWORK [portable]]     print the median milliseconds of a run
 *   person_net answer FOLDER NETWORK <bgr >grey     answer for each raw 256x144 picture
 *   person_net bust >bgr                            write the tests' picture
 *   person_net stand-in >file                       write a model file with random weights
 *
 * FOLDER holds the model. NETWORK is 0 for the landscape one and 1 for the square one.
 */
#include "cpu/net.h"
#include "pictures.h"
#include "stand_in.h"
#include "stopwatch.h"

#include <stdio.h>

static struct net_picture picture;
static struct net_mask mask;

struct runner {
    struct model *model;
    int network;
    camsieve_isa isa;
    struct scratch memory;
    struct allocator allocator;
};

static void *allocate_pages(size_t bytes)
{
    return aligned_alloc(4096, bytes);
}

static bool run(struct runner *runner)
{
    struct image in = net_picture_image(&picture), out = net_mask_image(&mask);
    return cpu_net_run_one(runner->model, runner->network, &in, &out, runner->isa, &runner->memory,
                           &runner->allocator) == CAMSIEVE_OK;
}

static bool print_time(struct runner *runner)
{
    double times_ms[TIMED_RUNS];
    draw_bust(&picture);
    for (int i = 0; i < TIMED_RUNS; i++) {
        double start_ms = clock_ms(CLOCK_MONOTONIC);
        if (!run(runner))
            return false;
        times_ms[i] = clock_ms(CLOCK_MONOTONIC) - start_ms;
    }
    printf("%.3f\n", median_time(times_ms));
    return true;
}

static bool write_answers(struct runner *runner)
{
    while (fread(&picture, sizeof picture, 1, stdin) == 1) {
        if (!run(runner))
            return false;
        fwrite(&mask, sizeof mask, 1, stdout);
    }
    return true;
}

static bool with_model(bool (*job)(struct runner *), int count, char **words)
{
    struct runner runner = {
        .network = count > 1 && strcmp(words[1], "1") == 0,
        .isa = count > 2 && strcmp(words[2], "portable") == 0 ? CAMSIEVE_ISA_PORTABLE
                                                              : CAMSIEVE_ISA_AVX2,
        .allocator = {"memory", allocate_pages, free, 0},
    };
    bool worked = model_load(words[0], &runner.model) == CAMSIEVE_OK && job(&runner);
    if (!worked)
        fprintf(stderr, "person_net: %s\n", camsieve_last_error());
    model_release(runner.model);
    scratch_free(&runner.memory, 1, &runner.allocator);
    return worked;
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    bool worked = true;
    if (strcmp(command, "time") == 0 && argc > 2) {
        worked = with_model(print_time, argc - 2, argv + 2);
    } else if (strcmp(command, "answer") == 0 && argc > 3) {
        worked = with_model(write_answers, argc - 2, argv + 2);
    } else if (strcmp(command, "bust") == 0) {
        draw_bust(&picture);
        fwrite(&picture, sizeof picture, 1, stdout);
    } else if (strcmp(command, "stand-in") == 0) {
        static struct stand_in file;
        stand_in_write(&file, 1);
        fwrite(file.bytes, file.size, 1, stdout);
    } else {
        fputs("usage: person_net time FOLDER [0|1 [portable]] | answer FOLDER 0|1 | bust | "
              "stand-in\n",
              stderr);
        return 2;
    }
    return !worked || fflush(stdout) != 0 || ferror(stdout);
}
