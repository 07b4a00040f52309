#include "catalogue.h"
#include "help.h"
#include "lists.h"
#include "message.h"
#include "options.h"
#include "run.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

/* What was printed may still lie in stdio's buffer, and may yet fail to be written. */
static int finish_printing(bool printed)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return printed ? EXIT_SUCCESS : EXIT_FAILURE;
    message("standard output: cannot write: %s", strerror(errno));
    return EXIT_FAILURE;
}

static int act(const struct options *options)
{
    if (options->help) {
        help_print();
        return finish_printing(true);
    }
    if (options->version) {
        printf("camsieve %s\n", camsieve_version());
        return finish_printing(true);
    }
    if (options->list_devices + options->list_filters + options->list_presets > 1) {
        message("there is more than one --list option; ask for one list at a time");
        return EXIT_USAGE;
    }
    if (options->list_devices)
        return finish_printing(list_devices(options->json));
    if (options->list_filters)
        return finish_printing(list_filters(options->json));
    if (options->list_presets)
        return finish_printing(list_presets(options->json));
    if (options->json) {
        message("--json goes with a --list option; for a run's figures as JSON, use --stats FILE");
        return EXIT_USAGE;
    }
    return run_camsieve(options);
}

int main(int argc, char *argv[])
{
    message_init();
    /* A closed pipe and a file size limit should fail the write, not kill the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct options options;
    bool is_understood = options_init(&options) && options_parse(&options, argc, argv);
    int status = is_understood ? act(&options) : EXIT_USAGE;
    options_free(&options);
    return status;
}
