/* The GPUs as JSON, for --list-devices and --bench. */
#ifndef APP_BENCH_GPUS_H
#define APP_BENCH_GPUS_H

#include <jansson.h>

/* An array, empty where CUDA finds none. NULL if memory ran out. */
json_t *gpus_json(void);

#endif
