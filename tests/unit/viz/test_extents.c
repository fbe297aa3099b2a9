#include "viz/extents.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SIZE = 3000 };

static void check_against_bytes(GRand *random, int count, int longest)
{
    Extent bytes[SIZE] = {0};
    Extents set = {0};
    for (int i = 0; i < count; i++) {
        int start = g_rand_int_range(random, 0, SIZE - longest);
        bool written = g_rand_boolean(random);
        Extent extent = {start, start + g_rand_int_range(random, 1, longest + 1),
                         g_rand_int_range(random, OWNER_OTHER, 6), written, !written};
        extents_add(&set, &extent);
        for (int64_t at = extent.start; at < extent.end; at++) {
            bytes[at].owner = MAX(bytes[at].owner, extent.owner);
            bytes[at].written |= written;
            bytes[at].reads = MIN(bytes[at].reads + extent.reads, 2);
        }
    }
    extents_settle(&set);

    int64_t at = 0;
    FOR_EACH_VALUE (Extent, extent, set.extents) {
        assert_true(extent->start >= at && extent->end > extent->start);
        for (; at < extent->start; at++)
            assert_int_equal(bytes[at].owner, OWNER_NONE);
        for (; at < extent->end; at++) {
            assert_int_equal(bytes[at].owner, extent->owner);
            assert_int_equal(bytes[at].written, extent->written);
            assert_int_equal(bytes[at].reads, extent->reads);
        }
    }
    for (; at < SIZE; at++)
        assert_int_equal(bytes[at].owner, OWNER_NONE);
    g_array_unref(set.extents);
}

static void extents_agree_with_a_count_of_every_byte(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 1; count < 200; count += 7)
        check_against_bytes(random, count, 100);
    check_against_bytes(random, 10000, 1);
}

static void repeated_reads_take_no_more_memory(void **state)
{
    (void)state;
    Extents set = {0};
    for (int i = 0; i < 50000; i++)
        extents_add(&set, &(Extent){10, 20, OWNER_METADATA, false, 1});
    assert_true(set.extents->len < 5000);
    g_array_unref(set.extents);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extents_agree_with_a_count_of_every_byte),
        cmocka_unit_test(repeated_reads_take_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
