#include "files.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[REF_MAX_WORD_BYTES / 2];

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

file_path scratch_path(const char *name)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/camsieve-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

file_path write_file(const char *name, const char *bytes, size_t size)
{
    file_path path = scratch_path(name);
    FILE *out = fopen(path.text, "w");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return path;
}

/* ---- Tables ---- */

static double random_share(rng *random)
{
    return rng_between(random, 0, 10000) / 10000.0;
}

file_path write_cube(rng *random, const char *name, const cube_spec *spec)
{
    file_path path = scratch_path(name);
    FILE *out = fopen(path.text, "w");
    assert_non_null(out);
    if (spec->line_size)
        fprintf(out, "LUT_1D_SIZE %d\n", spec->line_size);
    if (spec->cube_size)
        fprintf(out, "LUT_3D_SIZE %d\n", spec->cube_size);
    fputs(spec->keywords ? spec->keywords : "", out);

    int rows = spec->line_size + spec->cube_size * spec->cube_size * spec->cube_size;
    for (int row = 0; row < rows; row++) {
        for (int c = 0; c < 3; c++) {
            double share = random_share(random);
            if (row < spec->line_size)
                share = 0.1 * share + 0.9 * pow(row / (spec->line_size - 1.0), 0.5 + 0.6 * c);
            fprintf(out, "%.6f%c", spec->lowest + share * (spec->highest - spec->lowest),
                    c < 2 ? ' ' : '\n');
        }
    }
    assert_int_equal(fclose(out), 0);
    return path;
}

file_path random_cube(rng *random)
{
    static const cube_spec specs[] = {
        {0, 2, NULL, 0, 1},
        {0, 5, NULL, -0.2, 1.2},
        {0, 4, "DOMAIN_MIN 0.1 0 -0.5\nDOMAIN_MAX 0.9 1 2\n", 0, 1},
        {12, 0, NULL, -0.1, 1.1},
        {7, 3, NULL, 0, 1},
    };
    static file_path paths[LENGTH(specs)];
    int i = rng_between(random, 0, LENGTH(specs) - 1);
    if (!paths[i].text[0]) {
        char name[32];
        snprintf(name, sizeof name, "table-%d.cube", i);
        rng values = rng_named(name);
        paths[i] = write_cube(&values, name, &specs[i]);
    }
    return paths[i];
}

/* ---- Pictures ---- */

static bool draw_named(const char *name, test_picture *picture)
{
    picture_spec spec = {.format = CAMSIEVE_FORMAT_BGR, .range = CAMSIEVE_RANGE_FULL};
    if (sscanf(name, "grey-%dx%d", &spec.width, &spec.height) == 2)
        spec.format = CAMSIEVE_FORMAT_GREY;
    else if (sscanf(name, "bgr-%dx%d", &spec.width, &spec.height) != 2)
        return false;
    if (camsieve_check_size(spec.width, spec.height) != CAMSIEVE_OK) /* the name was damaged */
        return false;
    *picture = picture_draw(&spec);
    return true;
}

static camsieve_status read_for_engine(void *user, const char *name, camsieve_frame **frame,
                                       char *problem, size_t size)
{
    test_picture picture;
    if (!draw_named(name, &picture)) {
        snprintf(problem, size, "no such test picture");
        return CAMSIEVE_ERROR_CHAIN;
    }
    *frame = picture_place(&picture, NULL, PLACE_HEAP_RAGGED);
    picture_free(&picture);
    return CAMSIEVE_OK;
}

static bool is_clear(const char *name)
{
    return strstr(name, "-clear");
}

static test_picture draw_opacity(int width, int height)
{
    return picture_draw(&(picture_spec){CAMSIEVE_FORMAT_GREY, .range = CAMSIEVE_RANGE_FULL,
                                        .width = width, .height = height,
                                        .pattern = PATTERN_EDGE_VALUES, .seed = 1});
}

static camsieve_status read_overlay(void *user, const char *name, camsieve_frame **frame,
                                    camsieve_frame **opacity, char *problem, size_t size)
{
    camsieve_status status = read_for_engine(user, name, frame, problem, size);
    if (status != CAMSIEVE_OK || !is_clear(name))
        return status;
    test_picture picture =
        draw_opacity(camsieve_frame_width(*frame), camsieve_frame_height(*frame));
    *opacity = picture_place(&picture, NULL, PLACE_HEAP_RAGGED);
    picture_free(&picture);
    return CAMSIEVE_OK;
}

static void add_opacity(ref_image *image)
{
    test_picture opacity = draw_opacity(image->width, image->height);
    ref_image both = ref_image_new(image->width, image->height, 4);
    for (int i = 0; i < image->width * image->height; i++) {
        memcpy(both.pixels + 4 * i, image->pixels + 3 * i, 3);
        both.pixels[4 * i + 3] = opacity.planes[0][i];
    }
    picture_free(&opacity);
    ref_image_free(image);
    *image = both;
}

static ref_image read_for_reference(const char *name)
{
    test_picture picture;
    if (!draw_named(name, &picture))
        fail_test("no test picture is called '%s'", name);
    ref_image image = ref_source_image(&picture.source);
    picture_free(&picture);
    if (is_clear(name))
        add_opacity(&image);
    return image;
}

void offer_pictures(void)
{
    chain_options.read_picture = read_for_engine;
    chain_options.read_overlay = read_overlay;
    ref_set_picture_reader(read_for_reference);
}
