/* The benchmarks that hold camsieve to its targets. A ratio is of times that were taken together.
 */
#ifndef TESTS_BENCH_SUITE_SUITE_H
#define TESTS_BENCH_SUITE_SUITE_H

#include "bench/engine_case.h"

#include <jansson.h>

#define DEFAULT_CHAIN "grey,box=3,sobel"
#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

/* The current folder is a scratch folder, emptied at exit. */
struct suite {
    struct bench_engines engines; /* all_cores has two threads */
    const char *kit;              /* the folder of this program, its peers and camsieve */
    int shrink;                   /* 1, or with --quick what sides and times are divided by */
    json_t *results, *checks, *notes;
    bool has_failed;
};

/* Say why, and exit with status 1. */
_Noreturn void die(const char *format, ...) FORMAT(1);

void part_cpu(struct suite *suite);
void part_gpu(struct suite *suite);
void part_process(struct suite *suite);
void part_gpu_process(struct suite *suite);
void part_live(struct suite *suite);
void part_panel(struct suite *suite);
void part_remote(struct suite *suite);
void part_standby(struct suite *suite);
void part_decoding(struct suite *suite);
void part_call_cpu(struct suite *suite);
void part_people_cpu(struct suite *suite);
void part_call_gpu(struct suite *suite);
void part_filters_cpu(struct suite *suite);
void part_filters_gpu(struct suite *suite);

#endif
