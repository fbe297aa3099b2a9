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
        guint moment = g_rand_int_range(random, 1, 5);
        Stretch stretch = {start,
                           start + g_rand_int_range(random, 1, longest + 1),
                           g_rand_int_range(random, OWNER_OTHER, 6),
                           written ? moment : 0,
                           {written ? 0 : moment}};
        stretches_add(&set, &stretch);
        for (Stretch *byte = &bytes[start]; byte < &bytes[stretch.end]; byte++) {
            byte->owner = MAX(byte->owner, stretch.owner);
            byte->written = MAX(byte->written, stretch.written);
            byte->read[1] = MAX(byte->read[1], MIN(byte->read[0], stretch.read[0]));
            byte->read[0] = MAX(byte->read[0], stretch.read[0]);
        }
    }
    stretches_finish(&set);

    int64_t at = 0;
    FOR_EACH_VALUE (Stretch, stretch, set.stretches) {
        assert_true(stretch->start >= at && stretch->end > stretch->start);
        for (; at < stretch->start; at++)
            assert_int_equal(bytes[at].owner, OWNER_NONE);
        for (; at < stretch->end; at++) {
            assert_int_equal(bytes[at].owner, stretch->owner);
            assert_int_equal(stretch_use(&bytes[at]), stretch_use(stretch));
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
        stretches_add(&set, &(Stretch){10, 20, OWNER_METADATA, 0, {1}});
    assert_true(set.stretches->len < 5000);
    g_array_unref(set.stretches);
}

static void a_write_parts_the_reads_before_it_from_those_after(void **state)
{
    (void)state;
    enum { BOTH = USE_WRITTEN | USE_READ };
    assert_int_equal(stretch_use(&(Stretch){.written = 2, .read = {1}}), BOTH | USE_REWRITTEN);
    assert_int_equal(stretch_use(&(Stretch){.written = 2, .read = {3, 1}}), BOTH);
    assert_int_equal(stretch_use(&(Stretch){.written = 2, .read = {3, 2}}), BOTH | USE_READ_AGAIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stretches_agree_with_a_count_of_every_byte),
        cmocka_unit_test(repeated_reads_take_no_more_memory),
        cmocka_unit_test(a_write_parts_the_reads_before_it_from_those_after),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
