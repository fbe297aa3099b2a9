/* Projection between selections, against pairing their elements one by one. */
#include "ingest/virtual/projection.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static GRand *dice;

static int roll(int low, int high)
{
    return g_rand_int_range(dice, low, high + 1);
}

static int random_divisor(int number)
{
    int divisor = roll(1, number);
    while (number % divisor)
        divisor--;
    return divisor;
}

static struct trace_slab random_slab(int elements)
{
    struct trace_slab slab = {.rank = roll(1, 3)};
    for (int axis = 0; axis < slab.rank; axis++) {
        int size = axis == slab.rank - 1 ? elements : random_divisor(elements);
        int block = random_divisor(size), count = size / block;
        slab.spans[axis] =
            (struct trace_span){roll(0, 3), count, count > 1 ? block + roll(1, 2) : block, block};
        elements /= size;
    }
    return slab;
}

static Region *element_of(const struct trace_slab *slab, int64_t place)
{
    Box box = {.rank = slab->rank};
    for (int axis = slab->rank - 1; axis >= 0; axis--) {
        const struct trace_span *span = &slab->spans[axis];
        int64_t rank = place % (span->count * span->block);
        box.start[axis] = span->start + rank / span->block * span->stride + rank % span->block;
        box.length[axis] = 1;
        place /= span->count * span->block;
    }
    return region_of_box(&box);
}

static Region *random_part(const struct trace_slab *slab, Region *whole)
{
    struct trace_slab wanted = *slab;
    for (int axis = 0; axis < slab->rank; axis++) {
        int block = roll(1, 4);
        if (roll(0, 2))
            wanted.spans[axis] =
                (struct trace_span){roll(0, 5), roll(1, 30), block + roll(0, 3), block};
    }
    g_autoptr(Region) region = region_of_slab(&wanted);
    return region_intersection(region, whole);
}

static void agrees_with_pairing_elements(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        int elements = 12 * roll(1, 6);
        struct trace_slab from_slab = random_slab(elements), to_slab = random_slab(elements);
        g_autoptr(Region) from = region_of_slab(&from_slab);
        g_autoptr(Region) to = region_of_slab(&to_slab);
        g_autoptr(Region) part = random_part(&from_slab, from);
        g_autoptr(Region) found = projection_apply(part, from, &from_slab, to, &to_slab);
        assert_true(region_is_exact(found));
        assert_int_equal(region_elements(found), region_elements(part));
        for (int place = 0; place < elements; place++) {
            g_autoptr(Region) mine = element_of(&from_slab, place);
            g_autoptr(Region) theirs = element_of(&to_slab, place);
            assert_int_equal(region_intersects(mine, part), region_intersects(theirs, found));
        }
    }
}

static void unequal_sizes_give_everything(void **state)
{
    (void)state;
    struct trace_slab from_slab = random_slab(12), to_slab = random_slab(24);
    g_autoptr(Region) from = region_of_slab(&from_slab);
    g_autoptr(Region) to = region_of_slab(&to_slab);
    g_autoptr(Region) part = element_of(&from_slab, 3);
    g_autoptr(Region) found = projection_apply(part, from, &from_slab, to, &to_slab);
    assert_false(region_is_exact(found));
    assert_int_equal(region_elements(found), 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_pairing_elements),
        cmocka_unit_test(unequal_sizes_give_everything),
    };
    dice = g_rand_new_with_seed(3);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_rand_free(dice);
    return failures;
}
