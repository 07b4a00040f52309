/* usage: suite [--json FILE] [--quick] PART...
 *
 * Prints a Markdown table, and exits 1 if a target is missed, pixels are wrong or a program fails.
 * --quick only tries the parts out, on small frames and with no targets.
 */
#include "results.h"

#include <errno.h>
#include <ftw.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { QUICK_SHRINK = 6, EXIT_USAGE = 2 };

static const struct part {
    const char *name;
    void (*run)(struct suite *suite);
} parts[] = {
    {"cpu", part_cpu},
    {"process", part_process},
    {"gpu", part_gpu},
    {"gpu-process", part_gpu_process},
    {"live", part_live},
    {"panel", part_panel},
    {"remote", part_remote},
    {"standby", part_standby},
    {"decoding", part_decoding},
    {"call-cpu", part_call_cpu},
    {"people-cpu", part_people_cpu},
    {"call-gpu", part_call_gpu},
    {"filters-cpu", part_filters_cpu},
    {"filters-gpu", part_filters_gpu},
};

enum { PART_COUNT = sizeof parts / sizeof *parts };

static char scratch[PATH_MAX];

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("suite: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static _Noreturn void refuse_usage(void)
{
    fputs("usage: suite [--json FILE] [--quick] PART...\nparts:", stderr);
    for (int i = 0; i < PART_COUNT; i++)
        fprintf(stderr, " %s", parts[i].name);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

static const struct part *part_named(const char *name)
{
    for (int i = 0; i < PART_COUNT; i++)
        if (strcmp(parts[i].name, name) == 0)
            return &parts[i];
    refuse_usage();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* It also stands in for the user's settings, which must not change what is measured, and for the
 * folder of their sockets, so that no command reaches a camsieve or a PipeWire of theirs. */
static void enter_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/camsieve-bench-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(name) || !realpath(name, scratch) || atexit(remove_scratch) || chdir(scratch) ||
        setenv("XDG_CONFIG_HOME", scratch, true) || setenv("XDG_RUNTIME_DIR", scratch, true) ||
        unsetenv("PIPEWIRE_RUNTIME_DIR") || unsetenv("PIPEWIRE_REMOTE"))
        die("%s: %s", name, strerror(errno));
}

int main(int argc, char *argv[])
{
    static const struct option options[] = {
        {"json", required_argument, NULL, 'j'}, {"quick", no_argument, NULL, 'q'}, {0}};
    struct suite suite = {.shrink = 1};
    const char *json_path = NULL;
    for (int code; (code = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (code == 'j')
            json_path = optarg;
        else if (code == 'q')
            suite.shrink = QUICK_SHRINK;
        else
            refuse_usage();
    }
    if (optind == argc)
        refuse_usage();
    for (int i = optind; i < argc; i++)
        part_named(argv[i]);

    char program[PATH_MAX];
    FILE *json_file = json_path ? fopen(json_path, "we") : NULL;
    if (json_path && !json_file)
        die("%s: %s", json_path, strerror(errno));
    if (!realpath("/proc/self/exe", program))
        die("cannot find my own folder: %s", strerror(errno));
    suite.kit = dirname(program);
    enter_scratch();
    struct bench_engines_config config = {bench_engine_run, .wants_cuda = true, .threads = 2,
                                          .block_width = 16, .block_height = 16};
    if (bench_engines_open(&suite.engines, &config) != CAMSIEVE_OK)
        die("%s", camsieve_last_error());

    results_open(&suite);
    for (int i = optind; i < argc; i++)
        part_named(argv[i])->run(&suite);
    results_close(&suite, json_file);
    bench_engines_close(&suite.engines);
    return suite.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
