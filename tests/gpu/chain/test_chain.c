/* The text of chains: parsing, printing, errors and strengths. */
#include "gpu/support/files.h"
#include "gpu/support/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void text_prints_canonically(void **state)
{
    assert_prints_as("grey,box=3,sobel", "grey,box=3,sobel");
    assert_prints_as("none", "none");
    assert_prints_as(" NONE ", "none");
    assert_prints_as("box", "box=3");
    assert_prints_as("box=5:5", "box=5");
    assert_prints_as("box=5:3", "box=5:3");
    assert_prints_as("box=1:255", "box=1:255");
    assert_prints_as("box=010", "box=10");
    assert_prints_as("gray", "grey");
    assert_prints_as("GRAY,Box=7,SOBEL", "grey,box=7,sobel");
    assert_prints_as("  mirror ,\tgrey , box=9 ", "mirror,grey,box=9");
}

static void canonical_text_parses_to_itself(void **state)
{
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(200); i++) {
        int length = rng_between(&random, 0, CAMSIEVE_MAX_STAGES);
        chain_text typed = random_chain(&random, length, random_size(&random));
        camsieve_chain *chain = parse_chain(typed.text);
        assert_int_equal(camsieve_chain_length(chain), length);
        assert_prints_as(camsieve_chain_text(chain), camsieve_chain_text(chain));
        camsieve_chain_release(chain);
    }
}

static void stages_count_from_one(void **state)
{
    camsieve_chain *chain = parse_chain("gray, box, sobel");
    assert_int_equal(camsieve_chain_length(chain), 3);
    assert_string_equal(camsieve_chain_stage_text(chain, 2), "box=3");
    assert_string_equal(camsieve_chain_stage_filter(chain, 1)->title, "Greyscale");
    assert_string_equal(camsieve_chain_stage_filter(chain, 2)->title, "Blurred");
    assert_string_equal(camsieve_chain_stage_filter(chain, 3)->title, "Sobel");
    static const int others[] = {-1, 0, 4};
    for (int i = 0; i < LENGTH(others); i++) {
        assert_null(camsieve_chain_stage_text(chain, others[i]));
        assert_null(camsieve_chain_stage_filter(chain, others[i]));
    }
    camsieve_chain_release(chain);
}

static void a_chain_lives_until_its_last_release(void **state)
{
    camsieve_chain *chain = parse_chain("sobel");
    assert_ptr_equal(camsieve_chain_retain(chain), chain);
    camsieve_chain_release(chain);
    assert_string_equal(camsieve_chain_text(chain), "sobel");
    camsieve_chain_release(chain);
    camsieve_chain_release(NULL);
}

static void errors_say_where_and_why(void **state)
{
    static const struct {
        const char *text;
        size_t offset;
        const char *mention;
    } cases[] = {
        {"sobl", 0, "sobel"},
        {"grey,sobl", 5, "sobl"},
        {"grey,  mirorr", 7, "mirror"},
        {"BXO=3", 0, "box"},
        {"grey,box=0", 9, "255"},
        {"box=256", 4, "255"},
        {"box=-3", 4, "255"},
        {"box=3:256", 6, "255"},
        {"box=4294967299", 4, "255"},
        {"box=99999999999999999999999", 4, "255"},
        {"box=wide", 4, "wide"},
        {"box=3.5", 4, "3.5"},
        {"box=3x3", 4, "3x3"},
        {"box=%s%n", 4, "%s%n"},
        {"box=3:3:3", 8, "box"},
        {"sobel=1", 6, "sobel"},
        {"", 0, ""},
        {"grey,,sobel", 5, ""},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        assert_refused(cases[i].text, cases[i].offset, cases[i].mention);
}

static void damaged_text_parses_or_is_refused(void **state)
{
    static const char damage[] = ",,==::\\ \t\n-+.09eé%";
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(10000); i++) {
        int stages = rng_between(&random, 1, 3);
        chain_text typed = random_chain(&random, stages, random_size(&random));
        int length = (int)strlen(typed.text);
        for (int slips = rng_between(&random, 1, 3); slips > 0; slips--)
            typed.text[rng_between(&random, 0, length)] = rng_pick(&random, damage);

        camsieve_chain *chain = NULL;
        size_t offset = SIZE_MAX;
        if (camsieve_chain_parse_with(typed.text, &chain_options, &chain, &offset) == CAMSIEVE_OK)
            assert_prints_as(camsieve_chain_text(chain), camsieve_chain_text(chain));
        else
            assert_in_range(offset, 0, strlen(typed.text));
        camsieve_chain_release(chain);
    }
}

static void one_stage_too_many_names_the_limit(void **state)
{
    char text[(CAMSIEVE_MAX_STAGES + 1) * 5];
    for (size_t at = 0; at < sizeof text; at += 5)
        memcpy(text + at, "grey,", 5);
    text[sizeof text - 1] = '\0';

    camsieve_chain *chain = NULL;
    size_t offset;
    assert_int_equal(camsieve_chain_parse(text, &chain, &offset), CAMSIEVE_ERROR_LIMIT);
    assert_int_equal(offset, CAMSIEVE_MAX_STAGES * 5);
    assert_contains(camsieve_last_error(), "32");
}

static void a_preset_stands_for_its_stages(void **state)
{
    assert_prints_as("noir", "grey,vignette=70,contrast=1.35");
    assert_prints_as("flip, NOIR ,comic,none,mirror",
                     "flip,grey,vignette=70,contrast=1.35,cartoon=4,mirror");
    assert_refused("mirror, noir=3", 8, "'noir' is a preset");
    assert_refused("studio,box=0", 11, "255");
    assert_refused("mirror,studoi", 7, "did you mean 'studio'?");
}

static void every_preset_is_canonical_and_hides_no_filter(void **state)
{
    assert_null(camsieve_preset_at(-1));
    int count = 0;
    for (const camsieve_preset *preset; (preset = camsieve_preset_at(count)); count++) {
        assert_false(camsieve_is_filter_name(preset->name));
        char *text = camsieve_chain_relocate(preset->name, NULL, NULL); /* needs no model */
        assert_string_equal(text, preset->chain);
        free(text);
        assert_true(preset->help[0]);
    }
    assert_true(count >= 9);
}

static void only_filters_that_find_people_need_the_model(void **state)
{
    const file_path empty_folder = scratch_path("");
    chain_options.model_dir = empty_folder.text;
    rng random = rng_named(__func__);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        chain_text text = {"flip"};
        append_stage(&random, filter, ANYWHERE, &(frame_size){9, 9}, &text);
        camsieve_chain *chain;
        camsieve_status status = camsieve_chain_parse_with(text.text, &chain_options, &chain, NULL);
        assert_int_equal(status, filter_finds_people(filter) ? CAMSIEVE_ERROR_CHAIN : CAMSIEVE_OK);
        if (status != CAMSIEVE_OK)
            assert_contains(camsieve_last_error(), filter->name);
        assert_ok(camsieve_chain_check(text.text));
        camsieve_chain_release(chain);
    }
    assert_refused("flip,call", 5, "selfie_segmentation");
}

static int use_the_usual_model(void **state)
{
    chain_options.model_dir = NULL;
    return 0;
}

static void a_preset_counts_as_its_stages_towards_the_limit(void **state)
{
#define THIRTY_STAGES "noir,noir,noir,noir,noir,noir,noir,noir,noir,noir,"
    camsieve_chain *chain = parse_chain(THIRTY_STAGES "comic,comic");
    assert_int_equal(camsieve_chain_length(chain), CAMSIEVE_MAX_STAGES);
    camsieve_chain_release(chain);

    size_t offset;
    assert_int_equal(camsieve_chain_parse(THIRTY_STAGES "noir,flip", &chain, &offset),
                     CAMSIEVE_ERROR_LIMIT);
    assert_int_equal(offset, strlen(THIRTY_STAGES));
    assert_null(chain);
}

static void only_a_first_stage_on_grey_spares_chroma(void **state)
{
    static const struct {
        const char *text;
        bool needs_chroma;
    } cases[] = {{"grey", false},    {"sobel,mirror", false}, {"threshold", false},
                 {"laplace", true},  {"colormap", true},      {"none", true},
                 {"box,grey", true}, {"mirror,sobel", true}};
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_chain *chain = parse_chain(cases[i].text);
        assert_int_equal(camsieve_chain_needs_chroma(chain), cases[i].needs_chroma);
        camsieve_chain_release(chain);
    }
}

static void adjusting_changes_the_last_strength(void **state)
{
    static const struct {
        const char *text;
        int steps;
        const char *adjusted; /* NULL for a refusal */
    } cases[] = {
        {"grey,box=3,sobel", 1, "grey,box=5,sobel"},
        {"grey,box=3,sobel", -1, "grey,box=1,sobel"},
        {"box=3,box=9,mirror", 2, "box=3,box=13,mirror"},
        {"box=5:3", 1, "box=7:5"},
        {"box=251", INT32_MAX, "box=255"},
        {"box=9", INT32_MIN, "box=1"},
        {"box=255", 1, NULL},
        {"box=1", -1, NULL},
        {"grey,sobel", 1, NULL},
        {"none", -1, NULL},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_chain *chain = parse_chain(cases[i].text);
        camsieve_chain *adjusted = NULL;
        camsieve_status status = camsieve_chain_adjust(chain, cases[i].steps, &adjusted);
        assert_int_equal(status, cases[i].adjusted ? CAMSIEVE_OK : CAMSIEVE_ERROR_CHAIN);
        if (cases[i].adjusted)
            assert_string_equal(camsieve_chain_text(adjusted), cases[i].adjusted);
        assert_string_equal(camsieve_chain_text(chain), cases[i].text);
        camsieve_chain_release(adjusted);
        camsieve_chain_release(chain);
    }
}

static void every_filter_is_described(void **state)
{
    assert_null(camsieve_filter_at(-1));
    int count = 0;
    for (const camsieve_filter *filter; (filter = camsieve_filter_at(count)); count++) {
        assert_contains(filter->usage, filter->name);
        assert_true(filter->title[0] && filter->help[0]);
        assert_null(camsieve_filter_argument(filter, -1));
        const camsieve_argument *argument;
        for (int i = 0; (argument = camsieve_filter_argument(filter, i)); i++) {
            assert_contains(filter->usage, argument->name);
            assert_true(argument->range[0]);
        }
    }
    assert_true(count >= 4);
}

static void a_file_name_may_start_from_the_home_folder(void **state)
{
    static const char table[] = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n";
    file_path path = write_file("at home.cube", table, sizeof table - 1);
    char expected[sizeof path.text + 4];
    snprintf(expected, sizeof expected, "lut=%s", path.text);
    *strrchr(path.text, '/') = '\0';
    assert_int_equal(setenv("HOME", path.text, true), 0);
    assert_prints_as("lut= ~/at home.cube", expected);
    assert_refused("lut=~at home.cube", 4, "~at home.cube");
    assert_int_equal(unsetenv("HOME"), 0);
    assert_refused("lut=~/at home.cube", 4, "~/at home.cube");
}

static void name_distance_counts_slips(void **state)
{
    assert_int_equal(camsieve_name_distance("SoBeL", "sobel"), 0);
    assert_int_equal(camsieve_name_distance("sobl", "sobel"), 1);
    assert_int_equal(camsieve_name_distance("sobbel", "sobel"), 1);
    assert_int_equal(camsieve_name_distance("subal", "sobel"), 2);
    assert_int_equal(camsieve_name_distance("", "box"), 3);
    assert_int_equal(camsieve_name_distance("Temp", "temperature"), 1);
    assert_int_equal(camsieve_name_distance("te", "temperature"), 9);

    char essay[5000] = {0};
    memset(essay, 'z', sizeof essay - 1);
    assert_true(camsieve_name_distance(essay, "box") > 10);
}

static void only_a_near_filter_is_suggested(void **state)
{
    static const char *const near[][2] = {
        {"blur", "box"},      {"greyscale", "grey"},     {"grayscale", "grey"},
        {"guass", "gauss"},   {"sat", "saturation"},     {"pixelise", "pixelate"},
        {"flipping", "flip"}, {"cartoonify", "cartoon"}, {"bx", "box"},
        {"nnoe", "none"},     {"box:3", "box"},          {"obx", "box"},
    };
    for (int i = 0; i < LENGTH(near); i++) {
        char question[64];
        snprintf(question, sizeof question, "; did you mean '%s'?", near[i][1]);
        assert_refused(near[i][0], 0, question);
    }
    static const char *const far[] = {"text", "x",     "cut",    "boxer",    "red",
                                      "logo", "small", "glitch", "watermark"};
    for (int i = 0; i < LENGTH(far); i++) {
        assert_refused(far[i], 0, far[i]);
        assert_null(strstr(camsieve_last_error(), "did you mean"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_prints_canonically),
        cmocka_unit_test(canonical_text_parses_to_itself),
        cmocka_unit_test(stages_count_from_one),
        cmocka_unit_test(a_chain_lives_until_its_last_release),
        cmocka_unit_test(errors_say_where_and_why),
        cmocka_unit_test(damaged_text_parses_or_is_refused),
        cmocka_unit_test(one_stage_too_many_names_the_limit),
        cmocka_unit_test(a_preset_stands_for_its_stages),
        cmocka_unit_test(every_preset_is_canonical_and_hides_no_filter),
        cmocka_unit_test_teardown(only_filters_that_find_people_need_the_model,
                                  use_the_usual_model),
        cmocka_unit_test(a_preset_counts_as_its_stages_towards_the_limit),
        cmocka_unit_test(only_a_first_stage_on_grey_spares_chroma),
        cmocka_unit_test(adjusting_changes_the_last_strength),
        cmocka_unit_test(every_filter_is_described),
        cmocka_unit_test(a_file_name_may_start_from_the_home_folder),
        cmocka_unit_test(name_distance_counts_slips),
        cmocka_unit_test(only_a_near_filter_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
