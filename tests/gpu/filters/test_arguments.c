/* Every kind of argument: its text, its strength, and the frames that it does not fit. */
#include "gpu/support/check.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void decimals(void **state)
{
    assert_prints_as("gauss=2.50", "gauss=2.5");
    assert_prints_as("gauss=.1", "gauss=0.1");
    assert_prints_as("gauss=+32.", "gauss=32");
    assert_prints_as("gauss=1e1", "gauss=10");
    assert_prints_as("contrast=0.005", "contrast=0.005");
    assert_prints_as("contrast=-0", "contrast=0");
    assert_prints_as("gamma=1.0504", "gamma=1.05");
    assert_prints_as("gamma=1.9996", "gamma=2");
    assert_refused("gauss=0.09", 6, "0.1 to 32");
    assert_refused("gauss=32.001", 6, "0.1 to 32");
    assert_refused("gauss=nan", 6, "nan");
    assert_refused("gauss=1e999", 6, "1e999");
    assert_refused("gauss=0x2", 6, "0x2");
    assert_refused("gauss=1.2.3", 6, "1.2.3");
    assert_refused("gauss=", 6, "SIGMA");
    assert_refused("gauss=1,5", 8, "5");
}

static int leave_locale(void **state)
{
    setlocale(LC_ALL, "C");
    return unsetenv("LOCPATH");
}

/* A program that links the library may well have called setlocale(). */
static void decimals_under_a_comma_locale(void **state)
{
    setenv("LOCPATH", scratch_path("").text, 1);
    if (system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/comma\" 2>/dev/null") != 0)
        skip_test("needs localedef and the sources of the locales");
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    decimals(state);

    static const char table[] = "LUT_1D_SIZE 2\n0.2 0.4 0.6\n0.2 0.4 0.6\n";
    chain_text chain = {"lut="};
    append_text(&chain, "%s", write_file("flat.cube", table, strlen(table)).text);
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    ref_image result = filter_image(engine, chain.text, &(ref_image){1, 1, 1, (uint8_t[]){0}});
    assert_memory_equal(result.pixels, ((uint8_t[]){153, 102, 51}), 3);
    ref_image_free(&result);
    camsieve_engine_destroy(engine);
}

static void whole_numbers_and_auto(void **state)
{
    assert_prints_as("brightness = -255", "brightness=-255");
    assert_prints_as("hue=+90", "hue=90");
    assert_prints_as("scale=320:AUTO", "scale=320");
    assert_prints_as("crop=4:3:auto:auto", "crop=4:3");
    assert_prints_as("crop=4:3:Auto:0", "crop=4:3:auto:0");
    assert_prints_as("zoom=2:50:50", "zoom=2");
    assert_prints_as("zoom=2:50:10", "zoom=2:50:10");
    assert_refused("scale=auto", 6, "auto");
    assert_refused("scale=16385", 6, "16384");
    assert_refused("crop=4:3:-1", 9, "-1");
    assert_refused("crop=4", 5, "crop=W:H");
    assert_refused("crop", 0, "crop=W:H");
}

static void choices(void **state)
{
    assert_prints_as("colormap=RAINBOW", "colormap=rainbow");
    assert_prints_as("colormap", "colormap=thermal");
    assert_prints_as("rotate=270,median=5", "rotate=270,median=5");
    assert_refused("colormap=or", 9, "thermal, fire");
    assert_refused("colormap=fir", 9, "'fir'");
    assert_refused("colormap=fires", 9, "'fires'");
    assert_refused("colormap=", 9, "MAP");
    assert_refused("rotate=45", 7, "90, 180 or 270");
    assert_refused("median=4", 7, "3 or 5");
}

static void colours(void **state)
{
    chain_options.read_picture = NULL;
    assert_prints_as("chromakey", "chromakey=green");
    assert_prints_as("chromakey=#00FF00", "chromakey=green");
    assert_prints_as("chromakey=0X00B140", "chromakey=00b140");
    assert_prints_as("chromakey=Blue:80:10:100:000000", "chromakey=blue");
    assert_prints_as("chromakey=red:80:10:100:GRAY", "chromakey=red:80:10:100:grey");
    assert_refused("chromakey=0f0", 10, "RRGGBB");
    assert_refused("chromakey=00ff00ff", 10, "RRGGBB");
    assert_refused("chromakey=grey", 10, "near to grey");
    assert_refused("chromakey=808482", 10, "near to grey");
    assert_refused("chromakey=teal", 10, "teal");
    assert_refused("chromakey=red:80:10:100:office.jpg", 24, "office.jpg");
}

static void file_names(void **state)
{
    static const struct {
        const char *name, *typed, *printed;
    } cases[] = {
        {"a,b:c\\d.cube", "a\\,b\\:c\\\\d.cube", "a\\,b\\:c\\\\d.cube"},
        {"Teal & Orange=%s é.CUBE", "Teal & Orange=%s é.CUBE ", "Teal & Orange=%s é.CUBE"},
        {"ends in a space ", "ends\\ in a space\\ ", "ends in a space\\ "},
    };
    rng random = rng_named(__func__);
    for (int i = 0; i < LENGTH(cases); i++) {
        write_cube(&random, cases[i].name, &(cube_spec){.cube_size = 2, .highest = 1});
        chain_text typed = {""}, printed = {""};
        append_text(&typed, "LUT= %s,invert", scratch_path(cases[i].typed).text);
        append_text(&printed, "lut=%s,invert", scratch_path(cases[i].printed).text);
        assert_prints_as(typed.text, printed.text);
        assert_prints_as(printed.text, printed.text);
    }
    offer_pictures();
    static const char keyed[] = "chromakey=green:80:10:100:bgr-2x2\\,\\:.png,flip";
    assert_prints_as(keyed, keyed);
    assert_refused("chromakey=green:80:10:100:./green", 26, "no such test picture");
    assert_refused("lut", 0, "lut=FILE");
    assert_refused("lut=", 4, "FILE");
}

/* The engine's canonical text would hide a wrong default, or a misread argument, from check_job().
 */
static void typed_and_canonical_text_mean_the_same(void **state)
{
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(3000); i++) {
        chain_text text = random_chain(&random, 1, random_size(&random));
        camsieve_chain *chain = parse_chain(text.text);
        ref_stage typed, canonical;
        if (ref_stage_parse(text.text, &typed) && strcmp(typed.filter->name, "box") != 0) {
            assert_true(ref_stage_parse(camsieve_chain_text(chain), &canonical));
            for (int k = 0; k < REF_MAX_ARGUMENTS; k++)
                assert_string_equal(typed.arguments.words[k], canonical.arguments.words[k]);
        }
        camsieve_chain_release(chain);
    }
}

/* ---- Strengths ---- */

static void assert_adjusts_to(const char *text, int steps, const char *arguments)
{
    camsieve_chain *chain = parse_chain(text);
    camsieve_chain *adjusted, *further;
    camsieve_status status = camsieve_chain_adjust(chain, steps, &adjusted);
    assert_int_equal(status, arguments ? CAMSIEVE_OK : CAMSIEVE_ERROR_CHAIN);
    if (arguments)
        assert_string_equal(strchr(camsieve_chain_text(adjusted), '=') + 1, arguments);
    if (arguments && steps != 1)
        assert_int_equal(camsieve_chain_adjust(adjusted, steps, &further), CAMSIEVE_ERROR_CHAIN);
    camsieve_chain_release(adjusted);
    camsieve_chain_release(chain);
}

/* The filters that are not listed have no strength. */
static const struct strength {
    const char *name;
    const char *one_up, *weakest, *strongest; /* the arguments, starting from the default */
} strengths[] = {
    {"zoom", "1.6", "1", "16"},
    {"brightness", "30", "-255", "255"},
    {"contrast", "1.35", "0", "8"},
    {"gamma", "1.45", "0.1", "10"},
    {"saturation", "1.5", "0", "4"},
    {"hue", "75", "-360", "360"},
    {"temperature", "35", "-100", "100"},
    {"sepia", NULL, "0", NULL},
    {"posterize", "3", "64", "2"},
    {"threshold", "136", "0", "255"},
    {"vignette", "65", "0", "100"},
    {"box", "5", "1", "255"},
    {"gauss", "2.5", "0.1", "32"},
    {"median", "5", NULL, "5"},
    {"smooth", "36", "1", "72"},
    {"sharpen", "7", "0", "24"},
    {"laplace", "4", "1", "4"},
    {"emboss", "2", NULL, "4"},
    {"erode", "5", "1", "63"},
    {"dilate", "5", "1", "63"},
    {"pixelate", "18", "1", "256"},
    {"mosaic", "11", "256", "1"},
    {"cartoon", "5", "1", "10"},
    {"sketch", "7", "1", "12"},
    {"neon", "5", "1", "10"},
    {"chromakey", "green:81", "green:0", "green:99"},
    {"portrait", "55", "1", "100"},
    {"follow", "2.1", "1", "8"},
    {"denoise", "55", "1", "100"},
    {"autolight", "55", "1", "100"},
};

static void check_strengths(bool find_people)
{
    rng random = rng_named(__func__);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        if (filter_finds_people(filter) != find_people)
            continue;
        struct strength expected = {0};
        for (int i = 0; i < LENGTH(strengths); i++)
            if (strcmp(strengths[i].name, filter->name) == 0)
                expected = strengths[i];
        chain_text chain = {""};
        if (expected.name)
            append_text(&chain, "%s", expected.name);
        else
            append_stage(&random, filter, ANYWHERE, &(frame_size){9, 9}, &chain);
        assert_adjusts_to(chain.text, 1, expected.one_up);
        assert_adjusts_to(chain.text, INT32_MIN, expected.weakest);
        assert_adjusts_to(chain.text, INT32_MAX, expected.strongest);
    }
}

static void every_filter_adjusts_within_its_range(void **state)
{
    check_strengths(false);
}

static void so_do_those_that_find_people(void **state)
{
    need_model();
    check_strengths(true);
}

static void an_adjusted_chain_keeps_its_files(void **state)
{
    static const char table[] = "LUT_1D_SIZE 2\n0.2 0.2 0.2\n0.2 0.2 0.2\n";
    file_path path = write_file("gone.cube", table, strlen(table));
    chain_text text = {""};
    append_text(&text, "lut=%s,brightness=0", path.text);
    camsieve_chain *chain = parse_chain(text.text);
    assert_int_equal(remove(path.text), 0);
    camsieve_chain *adjusted;
    assert_ok(camsieve_chain_adjust(chain, 1, &adjusted));
    camsieve_chain_release(chain);

    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    camsieve_frame *input = image_frame(&(ref_image){1, 1, 1, (uint8_t[]){0}}), *result;
    assert_ok(camsieve_run(engine, adjusted, input, &(camsieve_output){2, CAMSIEVE_FORMAT_GREY}, 1,
                           &result));
    assert_int_equal(*camsieve_frame_plane(result, 0), 51 + 5);
    camsieve_frame_release(result);
    camsieve_frame_release(input);
    camsieve_chain_release(adjusted);
    camsieve_engine_destroy(engine);
}

/* ---- Arguments that do not fit the frame ---- */

static void misfits_are_refused_before_memory_is_taken(void **state)
{
    static const struct {
        const char *text;
        camsieve_status status;
        const char *mention;
    } cases[] = {
        {"crop=41:60", CAMSIEVE_ERROR_CHAIN, "40x60"},
        {"crop=40:61", CAMSIEVE_ERROR_CHAIN, "40x60"},
        {"crop=20:20:21:0", CAMSIEVE_ERROR_CHAIN, "crop=20:20:21:0"},
        {"crop=1:1:0:60", CAMSIEVE_ERROR_CHAIN, "40x60"},
        {"crop=16384:16384:16383:16383", CAMSIEVE_ERROR_CHAIN, "40x60"},
        {"rotate=90,crop=40:60", CAMSIEVE_ERROR_CHAIN, "60x40"},
        {"scale=16384", CAMSIEVE_ERROR_LIMIT, "16384"},
        {"crop=1:60,scale=16384", CAMSIEVE_ERROR_LIMIT, "16384"},
        {"scale=16384:8193", CAMSIEVE_ERROR_LIMIT, "limit"},
        {"scale=16384:8192,crop=1:8193", CAMSIEVE_ERROR_CHAIN, "16384x8192"},

    };
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    ref_image image = ref_image_new(40, 60, 3);
    camsieve_frame *input = image_frame(&image);
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_chain *chain = parse_chain(cases[i].text);
        const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
        camsieve_frame *result = input;
        assert_int_equal(camsieve_run(engine, chain, input, &output, 1, &result), cases[i].status);
        assert_contains(camsieve_last_error(), cases[i].mention);
        assert_null(result);
        camsieve_chain_release(chain);
    }
    assert_int_equal(camsieve_engine_allocations(engine), 0);
    camsieve_frame_release(input);
    ref_image_free(&image);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals),
        cmocka_unit_test_teardown(decimals_under_a_comma_locale, leave_locale),
        cmocka_unit_test(whole_numbers_and_auto),
        cmocka_unit_test(choices),
        cmocka_unit_test(colours),
        cmocka_unit_test(file_names),
        cmocka_unit_test(typed_and_canonical_text_mean_the_same),
        cmocka_unit_test(every_filter_adjusts_within_its_range),
        cmocka_unit_test(so_do_those_that_find_people),
        cmocka_unit_test(an_adjusted_chain_keeps_its_files),
        cmocka_unit_test(misfits_are_refused_before_memory_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
