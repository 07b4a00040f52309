#include "results.h"

#include "base/json.h"
#include "bench/gpus.h"
#include "bench/host.h"
#include "net/locate.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0)
        die("out of memory");
    return item;
}

void results_open(struct suite *suite)
{
    suite->results = json_array();
    suite->checks = json_array();
    suite->notes = json_array();
    struct host host = host_describe();
    printf("- CPU: %s (%d available), %s\n", host.cpu, host.processors, host.system);
    camsieve_gpu gpu = {.size = sizeof gpu};
    if (suite->engines.pinned.engine && camsieve_gpu_describe(0, &gpu) == CAMSIEVE_OK)
        printf("- GPU: %s\n", gpu.name);
    puts("\n| Where | Against | camsieve, ms | Other, ms | Figure | Target | Verdict |\n"
         "|---|---|--:|--:|---|---|---|");
}

static __attribute__((format(printf, 2, 0))) int add_note(struct suite *suite, const char *format,
                                                          va_list arguments)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    size_t count = json_array_size(suite->notes);
    for (size_t i = 0; i < count; i++)
        if (strcmp(json_string_value(json_array_get(suite->notes, i)), text) == 0)
            return (int)i + 1;
    append(suite->notes, json_from_text(text));
    return (int)count + 1;
}

int results_note(struct suite *suite, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int number = add_note(suite, format, arguments);
    va_end(arguments);
    return number;
}

int results_fault(struct suite *suite, const char *format, ...)
{
    suite->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    int number = add_note(suite, format, arguments);
    va_end(arguments);
    return number;
}

int results_cuda_note(struct suite *suite)
{
    return suite->engines.pinned.engine ? 0
                                        : results_note(suite, "%s", suite->engines.cuda_problem);
}

int results_model_note(struct suite *suite)
{
    char folder[PATH_MAX];
    return model_locate(folder) == CAMSIEVE_OK ? 0
                                               : results_note(suite, "%s", camsieve_last_error());
}

static json_t *value_json(struct figure figure)
{
    return figure.skipped ? json_null() : json_real(figure.value);
}

static json_t *reason_json(const struct suite *suite, struct figure figure)
{
    return figure.skipped ? json_array_get(suite->notes, (size_t)figure.skipped - 1) : json_null();
}

json_t *results_add(struct suite *suite, const char *name, const char *backend,
                    struct figure frame_ms)
{
    /* clang-format off */
    return append(suite->results, json_pack(
        "{s:s, s:n, s:n, s:n, s:n, s:n, s:s, s:n, s:n, s:n, s:o, s:{s:o, s:n}, s:n, s:n, s:O}",
        "name", name, "kind", "chain", "width", "height", "pixel_format",
        "backend", backend, "kernel", "transfer", "threads",
        "fps", frame_ms.skipped ? json_null() : json_real(1000 / frame_ms.value),
        "frame_ms", "p50", value_json(frame_ms), "p99",
        "spread_pct", "verified",
        "skipped", reason_json(suite, frame_ms)));
    /* clang-format on */
}

/* ---- Checks ---- */

static bool is_ratio(const struct check *check)
{
    return check->measure == TIME_AT_MOST || check->measure == SPEED_AT_LEAST;
}

static bool is_ceiling(const struct check *check)
{
    return check->measure == TIME_AT_MOST || check->measure == VALUE_AT_MOST;
}

static struct figure figure_of(const struct check *check)
{
    if (!is_ratio(check) || check->ours.skipped)
        return check->ours;
    if (check->theirs.skipped)
        return check->theirs;
    double ratio = check->ours.value / check->theirs.value;
    return (struct figure){.value = check->measure == TIME_AT_MOST ? ratio : 1 / ratio};
}

static void print_time(const struct check *check, struct figure time_ms)
{
    if (is_ratio(check) && !time_ms.skipped)
        printf(" %.4g |", time_ms.value);
    else
        printf(" - |");
}

static void print_check(const struct check *check, struct figure figure, const char *verdict)
{
    static const char *const units[] = {" times the time", " times as fast", "", ""};
    printf("| %s | %s |", check->where, check->against);
    print_time(check, check->ours);
    print_time(check, check->theirs);
    if (figure.skipped)
        printf(" - |");
    else
        printf(" %.2f%s |", figure.value, units[check->measure]);
    if (check->target == NO_TARGET)
        printf(" - |");
    else
        printf(" at %s %g |", is_ceiling(check) ? "most" : "least", check->target);
    if (figure.skipped)
        printf(" skipped (%d) |\n", figure.skipped);
    else
        printf(" %s |\n", verdict ? verdict : "-");
    fflush(stdout);
}

void results_check(struct suite *suite, struct check check)
{
    static const char *const measures[] = {"time", "speed", "value", "value"};
    if (suite->shrink > 1)
        check.target = NO_TARGET;
    struct figure figure = figure_of(&check);
    bool has_target = check.target != NO_TARGET;
    const char *verdict = figure.skipped ? "skipped" : NULL;
    if (has_target && !figure.skipped) {
        bool is_met =
            is_ceiling(&check) ? figure.value <= check.target : figure.value >= check.target;
        verdict = is_met ? "met" : "MISSED";
        suite->has_failed |= !is_met;
    }
    print_check(&check, figure, verdict);
    /* clang-format off */
    append(suite->checks, json_pack("{s:s, s:s, s:o, s:o, s:s, s:o, s:o, s:s?, s:O}",
        "where", check.where,
        "against", check.against,
        "camsieve_ms", is_ratio(&check) ? value_json(check.ours) : json_null(),
        "other_ms", is_ratio(&check) ? value_json(check.theirs) : json_null(),
        "measure", measures[check.measure],
        "figure", value_json(figure),
        is_ceiling(&check) ? "at_most" : "at_least",
            has_target ? json_real(check.target) : json_null(),
        "verdict", verdict,
        "skipped", reason_json(suite, figure)));
    /* clang-format on */
}

void results_close(struct suite *suite, FILE *file)
{
    for (size_t i = 0; i < json_array_size(suite->notes); i++)
        printf("%s%zu. %s\n", i ? "" : "\n", i + 1,
               json_string_value(json_array_get(suite->notes, i)));
    struct host host = host_describe();
    /* clang-format off */
    char *text = json_to_text(json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}",
        "version", camsieve_version(), "host", host_json(&host), "gpus", gpus_json(),
        "checks", suite->checks, "results", suite->results, "notes", suite->notes));
    /* clang-format on */
    if (!text || (file && (fputs(text, file) < 0 || fclose(file) != 0)))
        die("cannot write the JSON: %s", strerror(errno));
    free(text);
}
