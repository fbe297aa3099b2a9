#include "tune/stamp.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define SECOND INT64_C(1000000000)
#define NOW (1700000000 * SECOND)

static int64_t wait_for(int64_t modified, int64_t changed, bool is_local)
{
    struct stamp stamp = {.modified = NOW + modified, .changed = NOW + changed};
    return stamp_unsettled_for(&stamp, NOW, is_local);
}

static void an_old_file_is_settled(void **state)
{
    (void)state;
    assert_true(wait_for(-SECOND / 10, -SECOND / 10, true) < 0);
    assert_true(wait_for(-3 * SECOND, -3 * SECOND, true) < 0);
    assert_true(wait_for(-3600 * SECOND, -3600 * SECOND, false) < 0);
}

static void whole_seconds_take_longer(void **state)
{
    (void)state;
    assert_int_in_range(wait_for(-1, -1, true), 1, SECOND / 10);
    assert_int_in_range(wait_for(-SECOND, -SECOND, true), SECOND, 2 * SECOND);
    assert_int_in_range(wait_for(-3600 * SECOND, 0, true), 2 * SECOND, 3 * SECOND);
}

static void a_doubtful_clock_costs_one_tick(void **state)
{
    (void)state;
    assert_int_in_range(wait_for(-60 * SECOND, -60 * SECOND, false), 2 * SECOND, 3 * SECOND);
    assert_int_in_range(wait_for(3600 * SECOND + 1, -3600 * SECOND, true), 1, SECOND / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_file_is_settled),
        cmocka_unit_test(whole_seconds_take_longer),
        cmocka_unit_test(a_doubtful_clock_costs_one_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
