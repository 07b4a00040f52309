/* The order of the places where the model is looked for. tests/install covers the shared library.
 */
#include "gpu/support/harness.h"
#include "net/locate.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SQUARE "selfie_segmentation.tflite"
#define LANDSCAPE "selfie_segmentation_landscape.tflite"

static char root[64];

/* The result lasts until the next call. */
static char *in_root(const char *path)
{
    static char full[PATH_MAX];
    snprintf(full, sizeof full, "%s/%s", root, path);
    return full;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name. */
ssize_t __wrap_readlink(const char *path, char *target, size_t size);
ssize_t __wrap_readlink(const char *path, char *target, size_t size)
{
    assert_string_equal(path, "/proc/self/exe");
    return snprintf(target, size, "%s/prefix/bin/camsieve", root);
}

static void create(const char *path)
{
    char *full = in_root(path);
    for (char *slash = full + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(full, 0700);
    }
    FILE *file = fopen(full, "w");
    assert_non_null(file);
    fclose(file);
}

static void expect_found(const char *expected)
{
    char folder[PATH_MAX];
    assert_int_equal(model_locate(folder), CAMSIEVE_OK);
    assert_string_equal(folder, in_root(expected));
}

static void expect_missing(void)
{
    char folder[PATH_MAX];
    assert_int_equal(model_locate(folder), CAMSIEVE_ERROR_CHAIN);
}

static int set_up(void **state)
{
    strcpy(root, "/tmp/camsieve 100%s XXXXXX");
    if (!mkdtemp(root))
        return -1;
    char list[256];
    snprintf(list, sizeof list, ":%s/first::relative:%s/second:", root, root);
    return setenv("XDG_DATA_DIRS", list, 1) || setenv("HOME", in_root("home"), 1) ||
           unsetenv("XDG_DATA_HOME") || chdir(root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

static int tear_down(void **state)
{
    return chdir("/") || nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void each_place_wins_over_the_later_ones_with_either_file(void **state)
{
    create("second/camsieve/models/" SQUARE);
    expect_found("second/camsieve/models");
    create("first/camsieve/models/" LANDSCAPE);
    expect_found("first/camsieve/models");
    create("prefix/share/camsieve/models/" SQUARE);
    expect_found("prefix/share/camsieve/models");
    create("prefix/bin/share/camsieve/models/" LANDSCAPE);
    expect_found("prefix/bin/share/camsieve/models");
    create("home/.local/share/camsieve/models/" SQUARE);
    expect_found("home/.local/share/camsieve/models");
}

static void data_home_takes_the_place_of_the_home_folder(void **state)
{
    create("home/.local/share/camsieve/models/" SQUARE);
    setenv("XDG_DATA_HOME", in_root("data"), 1);
    expect_missing();
    create("data/camsieve/models/" SQUARE);
    expect_found("data/camsieve/models");
}

static void relative_paths_and_folders_without_the_model_are_passed_over(void **state)
{
    create("relative/camsieve/models/" SQUARE);
    create("first/camsieve/models/LICENSE");
    setenv("XDG_DATA_HOME", "relative", 1);
    expect_missing();
    unsetenv("HOME");
    create("second/camsieve/models/" SQUARE);
    expect_found("second/camsieve/models");
}

static void a_path_that_is_too_long_is_passed_over(void **state)
{
    static char endless[2 * PATH_MAX];
    memset(endless, '/', sizeof endless - 1);
    setenv("XDG_DATA_HOME", endless, 1);
    create("first/camsieve/models/" SQUARE);
    expect_found("first/camsieve/models");
}

static void the_refusal_gives_both_cures(void **state)
{
    expect_missing();
    assert_non_null(strstr(camsieve_last_error(), "make model"));
    assert_non_null(strstr(camsieve_last_error(), "--model-dir"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_place_wins_over_the_later_ones_with_either_file),
        TEST(data_home_takes_the_place_of_the_home_folder),
        TEST(relative_paths_and_folders_without_the_model_are_passed_over),
        TEST(a_path_that_is_too_long_is_passed_over),
        TEST(the_refusal_gives_both_cures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
