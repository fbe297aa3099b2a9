#include "viz/stretches.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SIZE = 3000 };

static void check_against_bytes(GRand *random, int count, int longest)
{
    Stretch bytes[SIZE] = {0};
    Stretches set = {0};
    for (int i = 0; i < count; i++) {
        int start = g_rand_int_range(random, 0, SIZE - longest);
        bool written = g_rand_boolean(random);
        Stretch stretch = {start, start + g_rand_int_range(random, 1, longest + 1),
                           g_rand_int_range(random, OWNER_OTHER, 6), written, !written};
        stretches_add(&set, &stretch);
        for (int64_t at = stretch.start; at < stretch.end; at++) {
            bytes[at].owner = MAX(bytes[at].owner, stretch.owner);
            bytes[at].written |= written;
            bytes[at].reads = MIN(bytes[at].reads + stretch.reads, 2);
        }
    }
    stretches_settle(&set);

    int64_t at = 0;
    FOR_EACH_VALUE (Stretch, stretch, set.stretches) {
        assert_true(stretch->start >= at && stretch->end > stretch->start);
        for (; at < stretch->start; at++)
            assert_int_equal(bytes[at].owner, OWNER_NONE);
        for (; at < stretch->end; at++) {
            assert_int_equal(bytes[at].owner, stretch->owner);
            assert_int_equal(bytes[at].written, stretch->written);
            assert_int_equal(bytes[at].reads, stretch->reads);
        }
    }
    for (; at < SIZE; at++)
        assert_int_equal(bytes[at].owner, OWNER_NONE);
    g_array_unref(set.stretches);
}

static void stretches_agree_with_a_count_of_every_byte(void **state)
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
    Stretches set = {0};
    for (int i = 0; i < 50000; i++)
        stretches_add(&set, &(Stretch){10, 20, OWNER_METADATA, false, 1});
    assert_true(set.stretches->len < 5000);
    g_array_unref(set.stretches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stretches_agree_with_a_count_of_every_byte),
        cmocka_unit_test(repeated_reads_take_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
