/* Messages on their way to a pipe that is full. */
#include "app/support/outputs.h"
#include "base/spool.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINES = 100000 }; /* more than the pipe and the spool hold together */

static void add_lines(int fd)
{
    assert_int_equal(spool_start(fd), 0);
    for (int i = 0; i < LINES; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i);
        assert_true(spool_add((const char *const[]){"line ", number, "\n", NULL}));
    }
}

static void check_flood(int flags)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[1], F_SETFL, flags);
    add_lines(ends[1]);

    FILE *reader = fdopen(ends[0], "r");
    char line[128];
    int last = -1, counted = 0, notes = 0;
    while (counted < LINES && fgets(line, sizeof line, reader)) {
        if (strstr(line, "left out")) {
            counted += atoi(line + strlen("camsieve:"));
            notes++;
            continue;
        }
        assert_memory_equal(line, "line ", 5);
        assert_true(atoi(line + 5) > last);
        last = atoi(line + 5);
        counted++;
    }
    assert_int_equal(counted, LINES);
    assert_true(notes > 0);
    spool_stop();
    assert_false(spool_add((const char *const[]){"late", NULL}));
    fclose(reader);
    close(ends[1]);
}

static void lines_come_whole_and_in_order_or_are_counted(void **state)
{
    check_flood(0);
    check_flood(O_NONBLOCK);
}

/* The last test, since it leaves the thread behind. */
static void the_end_does_not_wait_for_a_reader(void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    add_lines(ends[1]);
    spool_stop();
    assert_false(spool_is_empty());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_come_whole_and_in_order_or_are_counted),
        cmocka_unit_test(the_end_does_not_wait_for_a_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
