/* Where windows go, with and without the panel, and what is kept of the places that a user chose.
 */
#include "ui/panel/panel.h"
#include "ui/x11/placement.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static const struct workspace workspaces[] = {
    {{0, 0, 1920, 1080}, {1, 2, 28, 5}, 1},  {{1920, 27, 1366, 741}, {1, 2, 28, 5}, 1},
    {{0, 0, 3840, 2160}, {2, 2, 56, 10}, 2}, {{0, 0, 1080, 1920}, {1, 2, 28, 5}, 1},
    {{0, 0, 640, 400}, {0, 0, 0, 0}, 1},
};
static const int pane_counts[VIEW_COUNT] = {4, 1, 2, 4};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static struct arrangement arrangement_of(enum view view, bool has_panel)
{
    return (struct arrangement){view, pane_counts[view], {1280, 720}, .has_panel = has_panel};
}

static struct rect plan(struct placement *placement, enum view view, bool has_panel)
{
    const struct arrangement wanted = arrangement_of(view, has_panel);
    placement_plan(placement, &wanted, &workspaces[0]);
    return placement->places[0];
}

static void expect_rect(struct rect found, struct rect expected)
{
    assert_memory_equal(&found, &expected, sizeof found);
}

static void expect_inside_and_apart(const struct arrangement *arrangement,
                                    const struct workspace *workspace)
{
    struct placement placement = {0};
    placement_plan(&placement, arrangement, workspace);
    const struct borders borders = workspace->borders;
    struct rect outer[MAX_WINDOWS];
    for (int i = 0; i < arrangement_window_count(arrangement); i++) {
        struct rect inside = placement.places[i];
        assert_true(inside.width >= 100 && inside.height >= 50);
        outer[i] = (struct rect){inside.x - borders.left, inside.y - borders.top,
                                 inside.width + borders.left + borders.right,
                                 inside.height + borders.top + borders.bottom};
        expect_rect(rect_intersect(outer[i], workspace->area), outer[i]);
        for (int j = 0; j < i; j++) {
            struct rect shared = rect_intersect(outer[i], outer[j]);
            assert_int_equal(shared.width * shared.height, 0);
        }
    }
}

static void windows_stay_inside_the_workspace_and_apart(void **state)
{
    (void)state;
    static const struct size frames[] = {{1280, 720}, {640, 480}, {1, 1}, {16384, 1}, {1, 16384}};
    for (size_t w = 0; w < COUNT(workspaces); w++) {
        for (size_t f = 0; f < COUNT(frames); f++) {
            for (int n = 0; n < 2 * VIEW_COUNT; n++) {
                struct arrangement arrangement = arrangement_of(n / 2, n % 2);
                arrangement.frame_size = frames[f];
                expect_inside_and_apart(&arrangement, &workspaces[w]);
            }
        }
    }
}

static void the_picture_beside_the_panel_keeps_its_size_where_there_is_room(void **state)
{
    (void)state;
    const struct arrangement wanted = arrangement_of(VIEW_SINGLE, true);
    static const int picture_widths[] = {1280, 1000, 2560};
    for (int i = 0; i < 3; i++) {
        struct placement placement = {0};
        placement_plan(&placement, &wanted, &workspaces[i]);
        const struct size size = rect_size(placement.places[0]);
        const int width = size.width - panel_width(size, workspaces[i].scale);
        assert_in_range(width, picture_widths[i], picture_widths[i] + (i == 1 ? 50 : 0));
        assert_true(size.height >= 600 * workspaces[i].scale);
        assert_in_range(size.height, width * 9 / 16, width * 10 / 16);
    }
}

static void closing_the_panel_undoes_its_opening(void **state)
{
    (void)state;
    const struct rect chosen = {1200, 700, 640, 360};
    for (int view = 0; view < VIEW_COUNT; view++) {
        struct placement placement = {0};
        const struct rect usual = plan(&placement, view, false);
        placement_note(&placement, 0, chosen);
        assert_int_not_equal(plan(&placement, view, true).width, chosen.width);
        expect_rect(plan(&placement, view, false), chosen);

        placement = (struct placement){0};
        plan(&placement, view, true);
        expect_rect(plan(&placement, view, false), usual);
    }
}

static void a_window_that_was_changed_meanwhile_only_loses_the_panel(void **state)
{
    (void)state;
    struct placement placement = {0};
    struct rect closed = plan(&placement, VIEW_SINGLE, false);
    struct rect open = plan(&placement, VIEW_SINGLE, true);
    open.y += 50;
    closed.y += 50;
    placement_note(&placement, 0, open);
    expect_rect(plan(&placement, VIEW_SINGLE, false), closed);

    plan(&placement, VIEW_SINGLE, true);
    placement_note(&placement, 0, (struct rect){10, 40, 1500, 900});
    expect_rect(plan(&placement, VIEW_SINGLE, false),
                (struct rect){10, 40, 1500 - panel_width((struct size){1500, 900}, 1), 900});
}

static void a_slow_window_manager_is_not_taken_for_the_user(void **state)
{
    (void)state;
    struct placement placement = {0};
    const struct rect usual = plan(&placement, VIEW_SINGLE, false);
    placement.origins[0] = workspaces[0].area; /* it is leaving the full screen */
    placement_note(&placement, 0, workspaces[0].area);
    expect_rect(plan(&placement, VIEW_SINGLE, false), usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_stay_inside_the_workspace_and_apart),
        cmocka_unit_test(the_picture_beside_the_panel_keeps_its_size_where_there_is_room),
        cmocka_unit_test(closing_the_panel_undoes_its_opening),
        cmocka_unit_test(a_window_that_was_changed_meanwhile_only_loses_the_panel),
        cmocka_unit_test(a_slow_window_manager_is_not_taken_for_the_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
