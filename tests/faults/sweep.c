/* Runs camsieve with its first allocation failing, then its second, and so on. Each run is a fork,
 * since loading the libraries takes longer than all the rest.
 *
 * usage: sweep [-c] [-l] [-n N] [-k KEY] [-e FILE]... -- ARGUMENT...
 *   -c       CUDA calls fail, in place of allocations
 *   -l       all later calls fail too
 *   -n N     only the run in which call N fails
 *   -k KEY   only the calls that this key causes
 *   -e FILE  it exists before the run, and holds "old"
 *
 * Run N takes place in a new folder N, where `out` and `err` hold what it printed. Nothing fails in
 * run 0. A line is printed for each: N, the exit status, the call that failed or -, the number of
 * open descriptors at the end, and what was not given back or -.
 */
#include "inject.h"
#include "sink/claim.h"
#include "typist.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int camsieve_main(int argc, char *argv[]);

enum { MAX_EXISTING = 8, MAX_RUNS = 4096, HANG_S = 60, EXIT_SIGNAL_BASE = 128 };

struct plan {
    struct injection injection;
    const char *key;
    const char *existing[MAX_EXISTING];
    int existing_count;
    int argc;
    char **argv;
};

/* Shared with the run's process. Its strings are constants, which lie alike in both. */
struct outcome {
    pid_t pid;
    struct tally injected;
    int descriptors;
    const char *imbalance;
};

static struct outcome *outcomes;

static int open_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        abort();
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void enter_folder(const struct plan *plan, int nth)
{
    char name[16];
    snprintf(name, sizeof name, "%d", nth);
    if (mkdir(name, 0777) != 0 || chdir(name) != 0 || !freopen("out", "w", stdout) ||
        !freopen("err", "w", stderr))
        err(EXIT_SIGNAL_BASE, "%s", name);
    for (int i = 0; i < plan->existing_count; i++) {
        int fd = creat(plan->existing[i], 0666);
        if (fd < 0 || dprintf(fd, "old") < 0 || close(fd) != 0)
            err(EXIT_SIGNAL_BASE, "%s", plan->existing[i]);
    }
}

static _Noreturn void run(const struct plan *plan, int nth)
{
    enter_folder(plan, nth);
    alarm(HANG_S);
    struct injection injection = plan->injection;
    injection.nth = nth;
    if (plan->key)
        typist_plan(plan->key, injection);
    else
        inject_start(injection);
    int status = camsieve_main(plan->argc, plan->argv);
    inject_stop();
    /* The name of an output that was never opened stays claimed until the process ends. */
    for (int i = 0; i < plan->argc; i++)
        claim_release_name(plan->argv[i]);
    outcomes[nth].injected = injected();
    outcomes[nth].descriptors = open_descriptors();
    outcomes[nth].imbalance = held_imbalance();
    exit(status);
}

static void start_run(const struct plan *plan, int nth)
{
    if (nth >= MAX_RUNS)
        errx(EXIT_FAILURE, "the limit is %d runs", MAX_RUNS);
    outcomes[nth].imbalance = "everything, since main() did not return";
    fflush(stdout);
    pid_t pid = fork();
    if (pid < 0)
        err(EXIT_FAILURE, "fork");
    if (pid == 0)
        run(plan, nth);
    outcomes[nth].pid = pid;
}

/* False if none is left. */
static bool finish_a_run(void)
{
    int status, nth = 0;
    pid_t pid = wait(&status);
    if (pid < 0)
        return false;
    while (outcomes[nth].pid != pid)
        nth++;
    struct outcome *outcome = &outcomes[nth];
    outcome->pid = 0;
    printf("%d %d %s %d %s\n", nth,
           WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status),
           outcome->injected.name ? outcome->injected.name : "-", outcome->descriptors,
           outcome->imbalance ? outcome->imbalance : "-");
    return true;
}

static struct plan read_options(int argc, char *argv[])
{
    struct plan plan = {0};
    for (int letter; (letter = getopt(argc, argv, "+cln:k:e:")) != -1;) {
        if (letter == 'c')
            plan.injection.kind = CALL_CUDA;
        else if (letter == 'l')
            plan.injection.lasts = true;
        else if (letter == 'n')
            plan.injection.nth = atoi(optarg);
        else if (letter == 'k')
            plan.key = optarg;
        else if (letter == 'e' && plan.existing_count < MAX_EXISTING)
            plan.existing[plan.existing_count++] = optarg;
        else
            errx(EXIT_FAILURE, "the usage is at the top of %s", __FILE__);
    }
    plan.argc = argc - optind + 1;
    plan.argv = argv + optind - 1;
    plan.argv[0] = argv[0];
    return plan;
}

int main(int argc, char *argv[])
{
    struct plan plan = read_options(argc, argv);
    outcomes = mmap(NULL, MAX_RUNS * sizeof *outcomes, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcomes == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    start_run(&plan, plan.injection.nth);
    finish_a_run();
    for (int nth = 1; !plan.injection.nth && nth <= outcomes[0].injected.calls; nth++) {
        if (nth > sysconf(_SC_NPROCESSORS_ONLN))
            finish_a_run();
        start_run(&plan, nth);
    }
    while (finish_a_run())
        continue;
    return EXIT_SUCCESS;
}
