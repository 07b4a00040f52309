/* Loading the person model: only the makers' two files will do, and a refusal says why. */
#include "gpu/support/files.h"
#include "net/cases.h"
#include "net/stand_in.h"
#include "net/tflite.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LANDSCAPE "selfie_segmentation_landscape.tflite"
#define SQUARE "selfie_segmentation.tflite"

static const char *const names[NET_COUNT] = {LANDSCAPE, SQUARE};

static struct real_file {
    char bytes[300000];
    size_t size;
} real[NET_COUNT];

static void put_real(int place, int which)
{
    write_file(names[place], real[which].bytes, real[which].size);
}

static void copy_real_files(void)
{
    for (int i = 0; i < NET_COUNT; i++) {
        char path[PATH_MAX + sizeof LANDSCAPE];
        snprintf(path, sizeof path, "%s/%s", real_model_folder(), names[i]);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        real[i].size = fread(real[i].bytes, 1, sizeof real[i].bytes, file);
        fclose(file);
        put_real(i, i);
    }
}

static int remove_files(void **state)
{
    for (int i = 0; i < NET_COUNT; i++)
        remove(scratch_path(names[i]).text);
    return 0;
}

static void assert_file_refused(const char *name, const char *cause)
{
    struct model *model;
    assert_int_equal(model_load(scratch_path(".").text, &model), CAMSIEVE_ERROR_CHAIN);
    assert_null(model);
    assert_contains(camsieve_last_error(), name);
    assert_contains(camsieve_last_error(), cause);
    assert_contains(camsieve_last_error(), "run `make model` in camsieve's source folder");
}

static void a_copy_loads_and_outlives_its_files(void **state)
{
    copy_real_files();
    struct model *original = real_model(), *copy;
    assert_ok(model_load(scratch_path(".").text, &copy));
    remove_files(NULL);
    model_retain(copy);
    model_release(copy);
    assert_int_equal(model_checksum(copy), model_checksum(original));
    assert_memory_equal(model_weights(copy, 0), model_weights(original, 0),
                        NET_COUNT * (size_t)model_graph(copy)->weight_floats * sizeof(float));
    model_release(copy);
    model_release(original);
    model_retain(NULL);
    model_release(NULL);
}

static void what_is_no_model_file_is_refused(void **state)
{
    file_path path = scratch_path(LANDSCAPE);
    assert_file_refused(LANDSCAPE, "No such file");

    assert_int_equal(mkdir(path.text, 0700), 0);
    assert_file_refused(LANDSCAPE, "not a regular file");
    remove_files(NULL);
    assert_int_equal(mkfifo(path.text, 0600), 0);
    assert_file_refused(LANDSCAPE, "not a regular file");
    remove_files(NULL);

    write_file(LANDSCAPE, "", 0);
    assert_file_refused(LANDSCAPE, "is empty");
    assert_int_equal(truncate(path.text, 1 << 30), 0);
    assert_file_refused(LANDSCAPE, "too large");
    const char page[] = "<html>Please sign in</html>";
    write_file(LANDSCAPE, page, sizeof page);
    assert_file_refused(LANDSCAPE, "not a TensorFlow Lite model");
}

static void too_long_a_folder_is_refused(void **state)
{
    static char folder[PATH_MAX];
    memset(folder, '/', sizeof folder - 1);
    struct model *model;
    assert_int_equal(model_load(folder, &model), CAMSIEVE_ERROR_CHAIN);
    assert_contains(camsieve_last_error(), "too long");
}

static void other_weights_and_other_networks_are_refused(void **state)
{
    static struct stand_in file;
    stand_in_write(&file, 1);
    write_file(LANDSCAPE, (char *)file.bytes, file.size);
    assert_file_refused(LANDSCAPE, "checksum is wrong");

    const uint8_t first_shape[] = {16, 0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 3};
    uint8_t *shape = memmem(file.bytes, file.size, first_shape, sizeof first_shape);
    assert_non_null(shape);
    shape[0] = 8;
    write_file(LANDSCAPE, (char *)file.bytes, file.size);
    assert_file_refused(LANDSCAPE, "another network");
}

static void files_in_the_wrong_places_are_refused(void **state)
{
    copy_real_files();
    remove(scratch_path(SQUARE).text);
    assert_file_refused(SQUARE, "No such file");
    put_real(1, 0);
    assert_file_refused(SQUARE, "the model's other file");
    put_real(0, 1);
    assert_file_refused(LANDSCAPE, "the model's other file");
}

static void any_flipped_bit_or_other_length_is_refused(void **state)
{
    copy_real_files();
    rng random = rng_named("damage");
    for (int i = 0; i < scaled(100); i++) {
        int which = i % NET_COUNT, size = (int)real[which].size;
        char *byte =
            &real[which].bytes[i < NET_COUNT ? size - 1 : rng_between(&random, 0, size - 1)];
        char original = *byte;
        *byte = (char)(original ^ 1 << rng_between(&random, 0, 7));
        put_real(which, which);
        assert_file_refused(names[which], "");
        *byte = original;

        write_file(names[which], real[which].bytes, (size_t)rng_between(&random, 8, size - 1));
        assert_file_refused(names[which], "damaged");
        write_file(names[which], real[which].bytes, real[which].size + 1);
        assert_file_refused(names[which], "checksum is wrong");
        put_real(which, which);
    }
}

/* Each copy has just its own size, so that a sanitizer sees any read past its end. */
static void the_reader_notices_every_cut(void **state)
{
    static struct stand_in file;
    stand_in_write(&file, 1);
    struct net_graph graph;
    net_graph_build(&graph);
    float *weights = test_malloc((size_t)graph.weight_floats * sizeof *weights);
    rng random = rng_named("cuts");
    for (size_t size = 8; size < file.size; size += (size_t)rng_between(&random, 1, 40)) {
        uint8_t *copy = malloc(size);
        assert_non_null(copy);
        memcpy(copy, file.bytes, size);
        assert_contains(tflite_read_weights(copy, size, &graph, weights), "cut short");
        free(copy);
    }
    assert_null(tflite_read_weights(file.bytes, file.size, &graph, weights));
    test_free(weights);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_copy_loads_and_outlives_its_files, remove_files),
        cmocka_unit_test_teardown(what_is_no_model_file_is_refused, remove_files),
        cmocka_unit_test(too_long_a_folder_is_refused),
        cmocka_unit_test_teardown(other_weights_and_other_networks_are_refused, remove_files),
        cmocka_unit_test_teardown(files_in_the_wrong_places_are_refused, remove_files),
        cmocka_unit_test_teardown(any_flipped_bit_or_other_length_is_refused, remove_files),
        cmocka_unit_test(the_reader_notices_every_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
