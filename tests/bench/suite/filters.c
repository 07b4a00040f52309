/* Every filter and preset on BGR frames at 1080p. */
#include "camsieve_private.h"
#include "command/presets.h"
#include "comparison.h"
#include "person.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CPU_ENTRY_MS = 150, GPU_ENTRY_MS = 45 };

#define EACH_CHANNEL(rule) "lutrgb=r='" rule "':g='" rule "':b='" rule "'"
#define SHARPEN "'0 -6 0 -6 32 -6 0 -6 0'"

/* FFmpeg's counterparts at the defaults. Where it has a filter of the same name that is slower or
 * wants YUV, these are its quickest way to the same effect on RGB. Its flip and crop touch no
 * pixel, and it has no looks. The sizes are in terms of the input's. */
static const struct counterpart {
    const char *filter, *graph;
} counterparts[] = {
    {"mirror", "hflip"},
    {"rotate", "transpose=clock"},
    {"scale", "scale=640:-1:flags=area"},
    {"zoom", "crop=iw/1.5:ih/1.5,scale=iw*1.5:ih*1.5:flags=bilinear"},
    {"grey", "format=gray"},
    {"brightness", EACH_CHANNEL("val+25")},
    {"contrast", EACH_CHANNEL("128+(val-128)*1.3")},
    {"gamma", EACH_CHANNEL("gammaval(1/1.4)")},
    {"saturation", "colorchannelmixer=1.28:-.23:-.05:0:-.12:1.17:-.05:0:-.12:-.23:1.35"},
    {"hue", "colorchannelmixer=.8:.58:-.38:0:-.13:.82:.31:0:1.23:-.61:.38"},
    {"temperature", "lutrgb=r=val*1.09:b=val*0.91"},
    {"invert", "negate"},
    {"sepia", "colorchannelmixer=.35:.69:.13:0:.29:.58:.11:0:.22:.44:.09"},
    {"posterize", EACH_CHANNEL("round(val/85)*85")},
    {"threshold", "format=gray,lut=c0='255*gt(val,128)'"},
    {"colormap", "pseudocolor=preset=inferno"},
    {"vignette", "vignette=dither=0"},
    {"lut", "lut3d=33.cube"},
    {"box", "avgblur=1"},
    {"gauss", "gblur=sigma=2"},
    {"median", "median=1"},
    {"smooth", "bilateral=sigmaS=3:sigmaR=0.125:planes=7"},
    {"sharpen", "convolution=" SHARPEN ":" SHARPEN ":" SHARPEN ":0rdiv=.125:1rdiv=.125:2rdiv=.125"},
    {"sobel", "format=gray,sobel"},
    {"laplace", "format=gray,convolution='0 -3 0 -3 12 -3 0 -3 0'"},
    {"emboss", "format=gray,convolution='-1 -1 0 -1 0 1 0 1 1':0bias=128"},
    {"erode", "erosion"},
    {"dilate", "dilation"},
    {"mosaic", "pixelize=90:90"},
    {"pixelate", "pixelize=16:16"},
    {"chromakey", "colorkey=0x00ff00:0.3:0.1,despill"},
};

/* Where arguments change the cost: each candidate for the most that it can be. */
static const struct worst_case {
    const char *filter, *chain, *graph;
} worst_cases[] = {
    {"scale", "scale=1:1", NULL},
    {"scale", "scale=1919", "scale=1919:-1:flags=area"},
    {"scale", "scale=3840", "scale=3840:-1:flags=bilinear"},
    {"zoom", "zoom=1.001", NULL},
    {"lut", "lut=65.cube", "lut3d=65.cube"},
    {"box", "box=255", "avgblur=127"},
    {"gauss", "gauss=6", "gblur=sigma=6"},
    {"gauss", "gauss=32", "gblur=sigma=32"},
    {"median", "median=5", "median=2"},
    {"smooth", "smooth=72:12", NULL},
    {"erode", "erode=63", NULL},
    {"dilate", "dilate=63", NULL},
    {"mosaic", "mosaic=1", NULL},
    {"mosaic", "mosaic=256", NULL},
    {"pixelate", "pixelate=2", "pixelize=2:2"},
    {"pixelate", "pixelate=256", "pixelize=256:256"},
    {"portrait", "portrait=1", NULL},
    {"portrait", "portrait=100", NULL},
    {"backdrop", "backdrop=room.png", NULL},
    {"overlay", "overlay=logo.png:0:0:100", NULL},
};

/* These are timed on the drawn person, since noise would give them nothing to find. */
static const char *const seeing_filters[] = {"portrait", "backdrop", "matte",
                                             "follow",   "denoise",  "autolight"};

enum kind { DEFAULT, WORST, PRESET };

static const char *const kind_names[] = {"default", "worst", "preset"};

struct subject {
    enum kind kind;
    const char *name, *chain, *graph;
    bool runs_network;
};

typedef void subject_timer(struct comparison *comparison, const struct workload *workload,
                           const struct subject *subject, const char *where);

static void time_on_cpu(struct comparison *comparison, const struct workload *workload,
                        const struct subject *subject, const char *where)
{
    const struct figure *ours = comparison_add_engine(comparison, workload, ONE_CORE),
                        *other = NULL;
    if (subject->kind == PRESET)
        other = comparison_add_engine(comparison, workload, TWO_CORES);
    else if (subject->graph)
        other = comparison_add_peer(comparison, workload,
                                    (struct peer_case_config){"ffmpeg", .graph = subject->graph});
    comparison_run(comparison, CPU_ENTRY_MS);

    struct check check = {where, "ms on one core", *ours, .measure = VALUE_AT_MOST, NO_TARGET};
    if (subject->kind == PRESET) {
        struct figure fps = {other->skipped ? 0 : 1000 / other->value, other->skipped};
        check = (struct check){where, "fps on two cores", fps, .measure = VALUE_AT_LEAST, 30};
    } else if (other) {
        check =
            (struct check){where,  "FFmpeg, one core", *ours,
                           *other, SPEED_AT_LEAST,     subject->kind == DEFAULT ? 1 : NO_TARGET};
    }
    results_check(comparison->suite, check);
}

static void time_on_gpu(struct comparison *comparison, const struct workload *workload,
                        const struct subject *subject, const char *where)
{
    static const double targets[] = {[DEFAULT] = 2, [WORST] = NO_TARGET, [PRESET] = 3};
    const struct figure *ours = comparison_add_engine(comparison, workload, ZERO_COPY);
    const struct figure *limit = comparison_add_engine(comparison, workload, BUS_LIMIT);
    comparison_run(comparison, GPU_ENTRY_MS);
    /* The bus is idle while a network runs, so call.c holds those to a time instead. */
    double target = subject->runs_network ? NO_TARGET : targets[subject->kind];
    results_check(comparison->suite,
                  (struct check){where, "the bus limit", *ours, *limit, TIME_AT_MOST, target});
}

/* ---- The subjects ---- */

/* A table that mixes the channels, so that no shortcut applies. */
static void write_cube(const char *path, int size)
{
    FILE *file = fopen(path, "we");
    if (!file)
        die("%s: %s", path, strerror(errno));
    fprintf(file, "LUT_3D_SIZE %d\n", size);
    for (int i = 0; i < size * size * size; i++) {
        int steps[] = {i % size, i / size % size, i / size / size};
        double r = steps[0] / (size - 1.0), g = steps[1] / (size - 1.0),
               b = steps[2] / (size - 1.0);
        fprintf(file, "%.4f %.4f %.4f\n", (r + r * g) / 2, (g + g * b) / 2, (b + b * r) / 2);
    }
    if (fclose(file) != 0)
        die("%s: %s", path, strerror(errno));
}

static const char *counterpart_of(const char *filter)
{
    for (size_t i = 0; i < sizeof counterparts / sizeof *counterparts; i++)
        if (strcmp(counterparts[i].filter, filter) == 0)
            return counterparts[i].graph;
    return NULL;
}

struct survey {
    struct suite *suite;
    subject_timer *timer;
    struct workload noise, person;
};

static void time_subject(struct survey *survey, struct subject subject)
{
    char where[256];
    snprintf(where, sizeof where, "%s: %s", kind_names[subject.kind],
             subject.kind == PRESET ? subject.name : subject.chain);
    const char *only = getenv("ONLY");
    if (only && !strstr(where, only))
        return;
    struct workload *workload = &survey->noise;
    for (size_t i = 0; i < sizeof seeing_filters / sizeof *seeing_filters; i++) {
        if (!strstr(subject.chain, seeing_filters[i]))
            continue;
        workload = &survey->person;
        subject.runs_network |= camsieve_filter_needs_model(seeing_filters[i]);
    }
    struct figure none = {.skipped = subject.runs_network ? results_model_note(survey->suite) : 0};
    if (none.skipped) {
        results_check(survey->suite,
                      (struct check){where, "ms", none, .measure = VALUE_AT_MOST, NO_TARGET});
        return;
    }
    suite_workload_set_chain(workload, survey->suite, subject.chain, 1, CAMSIEVE_FORMAT_AUTO);
    struct comparison comparison = {
        .suite = survey->suite, .name = subject.name, .kind = kind_names[subject.kind]};
    survey->timer(&comparison, workload, &subject, where);
}

static void time_filter(struct survey *survey, const char *name)
{
    const struct workload_spec *spec = &survey->noise.spec;
    bool is_crop = strcmp(name, "crop") == 0;
    char crop[48];
    snprintf(crop, sizeof crop, "crop=%d:%d", spec->width * 2 / 3, spec->height * 2 / 3);
    const char *chain = is_crop                        ? crop
                        : strcmp(name, "lut") == 0     ? "lut=33.cube"
                        : strcmp(name, "overlay") == 0 ? "overlay=logo.png"
                                                       : name;
    time_subject(survey, (struct subject){DEFAULT, name, chain, .graph = counterpart_of(name)});

    snprintf(crop, sizeof crop, "crop=%d:%d:1:1", spec->width - 1, spec->height - 1);
    if (is_crop)
        time_subject(survey, (struct subject){WORST, name, .chain = crop});
    for (size_t i = 0; i < sizeof worst_cases / sizeof *worst_cases; i++)
        if (strcmp(worst_cases[i].filter, name) == 0)
            time_subject(survey, (struct subject){WORST, name, worst_cases[i].chain,
                                                  .graph = worst_cases[i].graph});
}

static void time_all(struct suite *suite, subject_timer *timer)
{
    write_cube("33.cube", 33);
    write_cube("65.cube", 65);
    struct survey survey = {.suite = suite, .timer = timer};
    suite_workload_open(&survey.noise, suite, CAMSIEVE_FORMAT_BGR, 1920, 1080);
    suite_workload_open(&survey.person, suite, CAMSIEVE_FORMAT_BGR, 1920, 1080);
    workload_show_person(&survey.person);
    for (int i = 0; camsieve_filter_at(i); i++)
        time_filter(&survey, camsieve_filter_at(i)->name);
    for (int i = 0; i < preset_count(); i++)
        time_subject(&survey,
                     (struct subject){PRESET, preset_at(i)->name, .chain = preset_at(i)->chain});
    suite_workload_close(&survey.noise);
    suite_workload_close(&survey.person);
}

void part_filters_cpu(struct suite *suite)
{
    results_note(suite,
                 "FFmpeg's counterparts are similar in effect; their pixels are not compared");
    time_all(suite, time_on_cpu);
}

void part_filters_gpu(struct suite *suite)
{
    if (suite->engines.pinned.engine) {
        time_all(suite, time_on_gpu);
        return;
    }
    struct figure none = {.skipped = results_cuda_note(suite)};
    results_check(suite, (struct check){"Every filter and preset on CUDA", "the bus limit", none,
                                        none, TIME_AT_MOST, NO_TARGET});
}
