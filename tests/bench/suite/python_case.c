#include "python_case.h"

#include "base/clock.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* From the kit. It lies outside, being too large to go to another machine. */
#define PYTHON "../venv/bench/bin/python"

static bool run_frame(struct bench_case *bench_case)
{
    struct python_case *peer = (struct python_case *)bench_case;
    char line[32];
    if (send(fileno(peer->talk), "f", 1, MSG_NOSIGNAL) != 1 ||
        !fgets(line, sizeof line, peer->talk))
        return bench_case_fail(bench_case, "it has ended");
    peer->frames_ms[peer->frame_count++ % MAX_PYTHON_FRAMES] = strtod(line, NULL) / NS_PER_MS;
    return true;
}

static void write_input(struct python_job job)
{
    FILE *file = fopen("peer-input", "we");
    if (!file || fwrite(job.input, job.input_bytes, 1, file) != 1 || fclose(file) != 0)
        die("cannot write a peer's input: %s", strerror(errno));
}

static bool read_answer(struct python_job job)
{
    FILE *file = fopen("peer-answer", "re");
    bool ok = file && fread(job.answer, job.answer_bytes, 1, file) == 1 && getc(file) == EOF;
    if (file)
        fclose(file);
    unlink("peer-answer");
    return ok;
}

/* Wait for a script that has stopped talking. It returns a note's number. */
static int explain_end(struct python_case *peer)
{
    waitpid(peer->child, NULL, 0);
    peer->child = 0;
    char message[LAST_MESSAGE_BYTES];
    child_last_message(message);
    if (strstr(message, "ModuleNotFoundError"))
        return results_note(peer->suite, "%s: %s; make bench-python installs it", peer->script,
                            message);
    return results_fault(peer->suite, "FAILED: %s: %s", peer->script, message);
}

static int start(struct python_case *peer, struct python_job job)
{
    char python[PATH_MAX], script[PATH_MAX];
    snprintf(python, sizeof python, "%s/" PYTHON, peer->suite->kit);
    snprintf(script, sizeof script, "%s/%s", peer->suite->kit, job.script);
    write_input(job);
    int error = child_converse(
        WORDS(python, "-B", script, job.arguments[0], job.arguments[1], job.arguments[2]),
        &peer->child, &peer->talk);
    if (error)
        return results_note(peer->suite,
                            "cannot start the peers' Python: %s; make bench-python installs it",
                            strerror(error));
    if (!fgets(peer->description, sizeof peer->description, peer->talk))
        return explain_end(peer);
    peer->description[strcspn(peer->description, "\n")] = '\0';
    return read_answer(job) ? 0 : results_fault(peer->suite, "FAILED: %s: no answer", job.script);
}

void python_case_open(struct python_case *peer, struct suite *suite, struct python_job job)
{
    *peer = (struct python_case){{.run_frame = run_frame}, suite, .script = job.script};
    if ((peer->skipped = start(peer, job)))
        bench_case_fail(&peer->base, "it has not started");
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

struct figure python_case_close(struct python_case *peer)
{
    if (peer->talk)
        fclose(peer->talk);
    if (!peer->skipped && peer->base.problem[0])
        peer->skipped = explain_end(peer);
    if (peer->child)
        waitpid(peer->child, NULL, 0);
    size_t count = (size_t)MIN(peer->frame_count, MAX_PYTHON_FRAMES);
    qsort(peer->frames_ms, count, sizeof *peer->frames_ms, compare_times);
    return (struct figure){peer->frames_ms[count / 2], peer->skipped};
}
