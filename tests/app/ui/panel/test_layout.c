/* What holds for every page: it fits, the keyboard reaches all of it, and it is painted only where
 * it has changed. */
#include "app/ui/panel/fixture.h"
#include "command/presets.h"

#include <stdlib.h>
#include <string.h>

enum { OWN_PRESETS = 30 };

#define EVERY_FIELD "crop=100:100,rotate,chromakey=green:80:10:100:a.png,overlay=logo.png,gamma"

static void on_every_page(void (*check)(void))
{
    static const char *const clicks[] = {"tab/effects", "tab/camera",  "mode",
                                         "tab/more",    "tab/filters", "add"};
    plug_in_camera();
    enable_cuda();
    set_chain(EVERY_FIELD);
    for (size_t i = 0; i < G_N_ELEMENTS(clicks); i++) {
        click(clicks[i]);
        update();
        check();
        reply_to_all(NULL);
    }
    click("back");
}

static bool lies_within(struct rect box, struct rect room)
{
    return box.x >= room.x && box.y >= room.y && box.x + box.width <= room.x + room.width &&
           box.y + box.height <= room.y + room.height;
}

static bool overlap(struct rect a, struct rect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static void check_fit(void)
{
    const struct form *form = &panel->form;
    assert_true(form->view.height >= 200);
    for (const struct widget *a = form->widgets; a < form->widgets + form->count; a++) {
        struct rect room = {0, 0, PANEL_WIDTH, panel->height};
        if (!lies_within(a->box, a->scrolls ? (struct rect){0, -99999, PANEL_WIDTH, 999999} : room))
            fail_msg("%s%s sticks out", a->id, a->label);
        for (const struct widget *b = form->widgets; *a->id && b < a; b++)
            if (*b->id &&
                (!strcmp(a->id, b->id) || (a->scrolls == b->scrolls && overlap(a->box, b->box))))
                fail_msg("%s collides with %s", a->id, b->id);
    }
}

static void every_page_fits_every_screen(void **state)
{
    static const struct {
        struct size window;
        double scale;
        int width;
    } screens[] = {
        {{960, 540}, 1, 336},   {{1366, 768}, 1, 336},  {{1920, 1080}, 1.25, 420},
        {{3840, 2160}, 2, 672}, {{3840, 2160}, 1, 588}, {{480, 270}, 1, 216},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(screens); i++) {
        int width = panel_width(screens[i].window, screens[i].scale);
        assert_int_equal(width, screens[i].width);
        panel_resize(panel, (struct size){width, screens[i].window.height});
        on_every_page(check_fit);
    }
}

static struct bitmap painted(void)
{
    struct size size = panel->size;
    struct bitmap bitmap = {malloc(3 * (size_t)size.width * (size_t)size.height),
                            3 * (size_t)size.width, size.width, size.height, 3};
    assert_non_null(bitmap.pixels);
    panel_paint(panel, &bitmap);
    return bitmap;
}

static bool shows(const struct bitmap *expected)
{
    struct bitmap now = painted();
    bool is_same = memcmp(now.pixels, expected->pixels, now.stride * (size_t)now.height) == 0;
    free(now.pixels);
    return is_same;
}

static void a_tiny_window_does_no_harm(void **state)
{
    static const struct size sizes[] = {{1, 1}, {7, 900}, {0, 0}, {336, 20}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        panel_resize(panel, sizes[i]);
        key(XK_Tab);
        point(INPUT_PRESS, 0, 0);
        assert_true(update());
        free(painted().pixels);
    }
}

/* ---- The keyboard ---- */

static void check_reach_with(unsigned long tab)
{
    GHashTable *reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct form *form = &panel->form;
    for (bool is_new = true; is_new;) {
        assert_true(key(tab));
        const struct widget *focused = control(panel->focus);
        assert_true(focused->has_focus);
        assert_true(!focused->scrolls || lies_within(focused->box, form->view));
        is_new = g_hash_table_add(reached, g_strdup(focused->id));
    }
    for (const struct widget *at = form->widgets; at < form->widgets + form->count; at++)
        if (*at->id && !at->is_disabled && at->kind != WIDGET_SCROLLBAR &&
            !g_hash_table_contains(reached, at->id))
            fail_msg("Tab does not reach %s", at->id);
    g_hash_table_destroy(reached);
}

static void check_reach(void)
{
    check_reach_with(XK_Tab);
    check_reach_with(XK_ISO_Left_Tab);
}

static void tab_reaches_every_control_and_scrolls_to_it(void **state)
{
    panel_resize(panel, (struct size){PANEL_WIDTH, 540});
    on_every_page(check_reach);
}

static void tab_to(const char *id)
{
    for (int i = 0; i < 200 && strcmp(panel->focus, id) != 0; i++)
        key(XK_Tab);
    assert_string_equal(panel->focus, id);
}

static void keys_keep_their_bindings_until_tab(void **state)
{
    static const unsigned long shared[] = {XK_Left, XK_Right, XK_Up, XK_Down, XK_space};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        assert_false(key(shared[i]));
    tab_to("look/0");
    assert_false(key(XK_x) || key(XK_3) || key(XK_Escape));
    assert_true(key(XK_Right) && key(XK_Down) && key(XK_space));
    expect_commands("preset 4");
    click("mirror");
    assert_false(key(XK_space));
}

static void keys_work_sliders_and_menus(void **state)
{
    set_chain("sepia=50,rotate");
    tab_to("tab/filters");
    key(XK_Return);
    tab_to("stage/1/sepia/PERCENT");
    key(XK_Right);
    key(XK_Right);
    key(XK_Right);
    reply_to_all(NULL);
    update();
    expect_commands("set argument 1 PERCENT 52|set argument 1 PERCENT 56");
    key(XK_Home);

    tab_to("stage/2/rotate/DEGREES");
    key(XK_Return);
    key(XK_Down);
    key(XK_Down);
    key(XK_Return);
    expect_commands("set argument 1 PERCENT 0|set argument 2 DEGREES 180");
    assert_string_equal(panel->focus, "stage/2/rotate/DEGREES");
    set_chain("sepia=50");
    assert_string_equal(panel->focus, "stage/1/sepia/PERCENT");
}

static void odd_and_many_presets_are_all_there(void **state)
{
    static char long_name[5000];
    memset(long_name, 'w', sizeof long_name - 1);
    camsieve_preset own[OWN_PRESETS];
    for (int i = 0; i < OWN_PRESETS; i++)
        own[i] = (camsieve_preset){i % 2 ? long_name : "<i>%s&\xff\xc3\n", "invert", ""};
    presets_set_own(own, OWN_PRESETS);
    panel_free(panel);
    panel = panel_create(NULL, NULL);
    panel_resize(panel, (struct size){PANEL_WIDTH, 540});
    assert_true(update());

    char id[32], command[32];
    snprintf(id, sizeof id, "look/%d", preset_count());
    snprintf(command, sizeof command, "preset %d", preset_count());
    tab_to(id);
    assert_true(update());
    key(XK_Return);
    expect_commands(command);

    /* Tiles far from the view are dropped, the focused one too, and that must not scroll. */
    for (int i = 0; i < 40; i++) {
        int before = panel->scroll;
        panel_take_input(panel, &(struct input){INPUT_WHEEL, .wheel = 1});
        update();
        assert_true(panel->scroll < before || before == 0);
    }
    assert_int_equal(panel->scroll, 0);
    presets_set_own(NULL, 0);
}

/* ---- Painting ---- */

static void check_repainting(void)
{
    assert_false(update());
    for (int i = 0; i < 12; i++) {
        struct bitmap before = painted();
        key(XK_Tab);
        assert_true(update());
        assert_false(shows(&before));
        free(before.pixels);
        point(INPUT_MOTION, 30 + 23 * i, 20 + 55 * i);
        update();
    }
    struct bitmap in_parts = painted();
    panel->is_blank = true;
    update();
    assert_true(shows(&in_parts));
    free(in_parts.pixels);
}

static void only_changes_are_painted_and_they_leave_no_trace(void **state)
{
    on_every_page(check_repainting);
    panel_resize(panel, (struct size){420, 875});
    on_every_page(check_repainting);
}

static void thumbnails_are_asked_for_only_while_in_view(void **state)
{
    assert_true(panel_thumbnail_size(panel).width >= PICTURE_WIDTH);
    click("tab/more");
    assert_int_equal(panel_thumbnail_size(panel).width, 0);
    click("tab/effects");
    panel_hide(panel);
    assert_int_equal(panel_thumbnail_size(panel).width, 0);
}

int main(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL); /* Pango's, of bad text */
    const struct CMUnitTest tests[] = {
        PANEL_TEST(every_page_fits_every_screen),
        PANEL_TEST(a_tiny_window_does_no_harm),
        PANEL_TEST(tab_reaches_every_control_and_scrolls_to_it),
        PANEL_TEST(keys_keep_their_bindings_until_tab),
        PANEL_TEST(keys_work_sliders_and_menus),
        PANEL_TEST(odd_and_many_presets_are_all_there),
        PANEL_TEST(only_changes_are_painted_and_they_leave_no_trace),
        PANEL_TEST(thumbnails_are_asked_for_only_while_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
