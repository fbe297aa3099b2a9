#include "tune/budget.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define THINGS 10

static atomic_size_t held;
static struct budget budget;
static struct holding things[THINGS];

static void release(struct holding *holding)
{
    budget_return(&budget, holding);
}

static int set_up(void **state)
{
    (void)state;
    held = 0;
    budget = (struct budget){.held = &held, .limit = 45};
    for (int i = 0; i < THINGS; i++)
        things[i] = (struct holding){.release = release};
    return 0;
}

/* Returns how many of the things were still held. */
static int use(int first, int end)
{
    int hits = 0;
    for (struct holding *thing = things + first; thing < things + end; thing++) {
        if (thing->bytes)
            hits++;
        else
            budget_take(&budget, thing, 10, thing->used);
        budget_touch(&budget, thing);
        assert_true(held <= budget.limit);
    }
    return hits;
}

static void a_loop_over_too_much_keeps_a_part(void **state)
{
    (void)state;
    assert_int_equal(use(0, THINGS), 0);
    assert_int_equal(use(0, THINGS), 4);
    assert_int_equal(use(0, THINGS), 4);
}

static void what_is_no_longer_used_makes_room(void **state)
{
    (void)state;
    use(0, 4);
    use(4, 8);
    use(4, 8);
    assert_int_equal(use(4, 8), 4);
}

static void what_is_pinned_stays(void **state)
{
    (void)state;
    use(0, 4);
    budget_pin(&budget, &things[1]);
    assert_int_equal(budget_make_room(&budget, 45, BUDGET_ANY_TIME), 35);
    assert_int_equal(things[1].bytes, 10);
    assert_int_equal(budget_take(&budget, &things[5], 36, BUDGET_ANY_TIME), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_loop_over_too_much_keeps_a_part, set_up),
        cmocka_unit_test_setup(what_is_no_longer_used_makes_room, set_up),
        cmocka_unit_test_setup(what_is_pinned_stays, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
