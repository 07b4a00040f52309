#include "net/model.h"

#include "base/error.h"
#include "net/tflite.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each of the makers' files is a quarter of this. */
enum { MAX_FILE_BYTES = 1 << 20 };

enum { CACHE_LINE_BYTES = 64 };

const char *const model_file_names[NET_COUNT] = {"selfie_segmentation_landscape.tflite",
                                                 "selfie_segmentation.tflite"};
static const uint64_t known_checksums[NET_COUNT] = {0xecaeefac8ff0283e, 0x368d1f97e2a82b08};

struct model {
    atomic_int references;
    uint64_t checksum;
    struct net_graph graph;
    _Alignas(CACHE_LINE_BYTES) float weights[];
};

/* Each step can be undone, so a change to one word always changes the result. */
static uint64_t checksum_add(uint64_t checksum, uint64_t word)
{
    checksum = (checksum ^ word) * 0x9e3779b97f4a7c15;
    return checksum ^ checksum >> 32;
}

/* This finds accidents, not forgeries. Fetching the files checks their SHA-256, which would take
 * too long each time that a chain is parsed. */
static uint64_t checksum_of(const struct model_file *file)
{
    uint64_t checksum = file->size;
    const uint8_t *at = file->bytes, *end = at + file->size;
    for (; end - at >= 4; at += 4)
        checksum = checksum_add(checksum, at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24);
    for (; at < end; at++)
        checksum = checksum_add(checksum, *at);
    return checksum;
}

static struct model *create(void)
{
    struct net_graph graph;
    net_graph_build(&graph);
    size_t weight_bytes = NET_COUNT * (size_t)graph.weight_floats * sizeof(float);
    struct model *model = aligned_alloc(CACHE_LINE_BYTES, sizeof *model + weight_bytes);
    if (model) {
        atomic_init(&model->references, 1);
        model->checksum = 0;
        model->graph = graph;
    }
    return model;
}

/* Returns NULL, or what is wrong with the file. */
static const char *take_weights(struct model *model, int network, const struct model_file *file,
                                uint64_t checksum)
{
    model->checksum = checksum_add(model->checksum, checksum);
    return tflite_read_weights(file->bytes, file->size, &model->graph,
                               model->weights + network * model->graph.weight_floats);
}

#define CURE                                                                                       \
    "; run `make model` in camsieve's source folder, and copy the files from "                     \
    "build/share/camsieve/models to that folder"

static camsieve_status refuse(const char *path, const char *problem)
{
    return FAIL(CAMSIEVE_ERROR_CHAIN, "the person model's file %s %s" CURE, path, problem);
}

static camsieve_status cannot_read(const char *path, int error)
{
    if (error == ENOMEM)
        return FAIL_MEMORY();
    return FAIL(CAMSIEVE_ERROR_CHAIN, "cannot read the person model's file %s: %s" CURE, path,
                strerror(error));
}

static camsieve_status take_known_weights(struct model *model, int network, const char *path,
                                          const struct model_file *file)
{
    uint64_t checksum = checksum_of(file);
    const char *problem = take_weights(model, network, file, checksum);
    if (!problem && checksum == known_checksums[1 - network])
        problem = "holds the model's other file";
    else if (!problem && checksum != known_checksums[network])
        problem = "is damaged, or of another version: its checksum is wrong";
    return problem ? refuse(path, problem) : CAMSIEVE_OK;
}

/* Reads up to `size` bytes. Returns how many there were, or -1. */
static ssize_t read_fully(int fd, uint8_t *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(fd, bytes + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

static camsieve_status load_open_file(struct model *model, int network, const char *path, int fd)
{
    struct stat about;
    if (fstat(fd, &about) != 0)
        return cannot_read(path, errno);
    if (!S_ISREG(about.st_mode))
        return refuse(path, "is not a regular file");
    if (about.st_size == 0 || about.st_size > MAX_FILE_BYTES)
        return refuse(path, about.st_size ? "is too large" : "is empty");

    uint8_t *bytes = malloc((size_t)about.st_size);
    if (!bytes)
        return FAIL_MEMORY();
    ssize_t size = read_fully(fd, bytes, (size_t)about.st_size);
    camsieve_status status =
        size < 0
            ? cannot_read(path, errno)
            : take_known_weights(model, network, path, &(struct model_file){bytes, (size_t)size});
    free(bytes);
    return status;
}

static camsieve_status load_file(struct model *model, int network, const char *folder)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, model_file_names[network]) >= PATH_MAX)
        return cannot_read(model_file_names[network], ENAMETOOLONG);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK); /* a FIFO must not hang us */
    if (fd < 0)
        return cannot_read(path, errno);
    camsieve_status status = load_open_file(model, network, path, fd);
    close(fd);
    return status;
}

static camsieve_status hand_over(struct model *made, camsieve_status status, struct model **model)
{
    if (status != CAMSIEVE_OK)
        model_release(made);
    *model = status == CAMSIEVE_OK ? made : NULL;
    return status;
}

camsieve_status model_load(const char *folder, struct model **model)
{
    struct model *made = create();
    camsieve_status status = made ? CAMSIEVE_OK : FAIL_MEMORY();
    for (int i = 0; i < NET_COUNT && status == CAMSIEVE_OK; i++)
        status = load_file(made, i, folder);
    return hand_over(made, status, model);
}

camsieve_status model_from_files(const struct model_file files[NET_COUNT], struct model **model)
{
    struct model *made = create();
    camsieve_status status = made ? CAMSIEVE_OK : FAIL_MEMORY();
    for (int i = 0; i < NET_COUNT && status == CAMSIEVE_OK; i++) {
        const char *problem = take_weights(made, i, &files[i], checksum_of(&files[i]));
        if (problem)
            status = refuse(model_file_names[i], problem);
    }
    return hand_over(made, status, model);
}

void model_retain(struct model *model)
{
    if (model)
        atomic_fetch_add(&model->references, 1);
}

void model_release(struct model *model)
{
    if (model && atomic_fetch_sub(&model->references, 1) == 1)
        free(model);
}

const struct net_graph *model_graph(const struct model *model)
{
    return &model->graph;
}

const float *model_weights(const struct model *model, int network)
{
    return model->weights + network * model->graph.weight_floats;
}

uint64_t model_checksum(const struct model *model)
{
    return model->checksum;
}
