#include "ui/preview/chain_load.h"

#include "base/clock.h"
#include "command/chain_reader.h"
#include "ui/preview/small_picture.h"
#include "ui/preview/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A picture of any usual shape that fits in this square still covers a thumbnail. */
enum { PICTURE_SIDE = 512 };

struct chain_task {
    struct task task;
    camsieve_chain *chain;
    char problem[256];
    char text[];
};

static void run(struct task *task)
{
    struct chain_task *work = (struct chain_task *)task;
    struct small_picture_request request = {{PICTURE_SIDE, PICTURE_SIDE}, &task->is_cancelled};
    camsieve_chain_options options = chain_reader_options();
    options.user = &request;
    options.read_picture = small_picture_read;
    options.read_overlay = small_overlay_read;
    options.open_clip = NULL;
    if (camsieve_chain_parse_with(work->text, &options, &work->chain, NULL) != CAMSIEVE_OK)
        snprintf(work->problem, sizeof work->problem, "%s", camsieve_last_error());
}

static void destroy(struct task *task)
{
    struct chain_task *work = (struct chain_task *)task;
    camsieve_chain_release(work->chain);
    free(work);
}

void chain_load_start(struct chain_load *load, const char *text)
{
    chain_load_clear(load);
    load->started_ns = clock_now_ns();
    const size_t size = strlen(text) + 1;
    struct chain_task *work = calloc(1, sizeof *work + size);
    if (work) {
        memcpy(work->text, text, size);
        work->task.run = run;
        work->task.destroy = destroy;
    }
    if (work && task_start(&work->task))
        load->task = work;
    else
        snprintf(load->problem, sizeof load->problem, TASK_PROBLEM);
}

void chain_load_update(struct chain_load *load)
{
    struct chain_task *work = load->task;
    if (!work || !task_is_done(&work->task))
        return;
    load->chain = work->chain;
    work->chain = NULL;
    memcpy(load->problem, work->problem, sizeof load->problem);
    task_release(&work->task);
    load->task = NULL;
}

void chain_load_clear(struct chain_load *load)
{
    task_release((struct task *)load->task);
    camsieve_chain_release(load->chain);
    *load = (struct chain_load){0};
}
