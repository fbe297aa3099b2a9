#include "trace/fingerprint.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static uint8_t values[1 << 17];

static int fill(void **state)
{
    (void)state;
    srandom(1);
    for (size_t at = 0; at < sizeof values; at++)
        values[at] = (uint8_t)random();
    return 0;
}

static struct fingerprint one_by_one(size_t width, const int64_t lengths[3])
{
    struct fingerprint total = {0};
    for (int64_t index = 0; index < lengths[0] * lengths[1] * lengths[2]; index++) {
        int64_t place[] = {index / lengths[2] / lengths[1], index / lengths[2] % lengths[1],
                           index % lengths[2]};
        struct fingerprint one = fingerprint_of_array(values + index * width, width, 0, NULL);
        fingerprint_add(&total, fingerprint_moved(one, width, 3, place));
    }
    return total;
}

static void every_kernel_gives_the_sum_of_the_elements(void **state)
{
    (void)state;
    const size_t widths[] = {1, 2, 3, 4, 8, 10, 16};
    const int64_t shapes[][3] = {{1, 1, 1},    {1, 1, 8000}, {3, 5, 7},   {900, 3, 3}, {2, 2000, 2},
                                 {8000, 1, 1}, {50, 50, 3},  {5, 3, 513}, {40, 3, 64}, {2, 0, 4}};
    for (size_t width = 0; width < sizeof widths / sizeof *widths; width++) {
        for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
            fingerprint_use_kernel(KERNEL_PORTABLE);
            struct fingerprint expected = one_by_one(widths[width], shapes[shape]);
            for (int kernel = 0; kernel < KERNEL_END && fingerprint_use_kernel(kernel); kernel++)
                assert_true(fingerprint_equal(
                    expected, fingerprint_of_array(values, widths[width], 3, shapes[shape])));
        }
    }
}

/* The array ends where `values` does, so that a sanitizer sees a read past it. */
static void rows_of_any_length_are_padded_alike(void **state)
{
    (void)state;
    for (int64_t row = 1; row <= 50; row++) {
        const int64_t lengths[] = {1, 9001 / row + 1, row};
        uint8_t *last = values + sizeof values - lengths[1] * row;
        memcpy(last, values, lengths[1] * row);
        struct fingerprint expected = one_by_one(1, lengths);
        for (int kernel = 0; kernel < KERNEL_END && fingerprint_use_kernel(kernel); kernel++)
            assert_true(fingerprint_equal(expected, fingerprint_of_array(last, 1, 3, lengths)));
    }
}

static void the_largest_bytes_overflow_nothing(void **state)
{
    memset(values, 0xff, sizeof values);
    every_kernel_gives_the_sum_of_the_elements(state);
}

static void moving_back_undoes_moving(void **state)
{
    (void)state;
    struct fingerprint print = fingerprint_of_array(values, 8, 2, (int64_t[]){10, 10});
    struct fingerprint moved = fingerprint_moved(print, 8, 2, (int64_t[]){1 << 30, 12345});
    assert_false(fingerprint_equal(print, moved));
    assert_true(
        fingerprint_equal(print, fingerprint_moved(moved, 8, 2, (int64_t[]){-(1 << 30), -12345})));
}

/* The pattern that defeats polynomial hashes modulo a power of two. */
static void a_thue_morse_sequence_differs_from_its_opposite(void **state)
{
    (void)state;
    static uint64_t one[4096], other[4096];
    for (unsigned index = 0; index < 4096; index++) {
        one[index] = (uint64_t)__builtin_parity(index) << 63;
        other[index] = one[index] ^ (uint64_t)1 << 63;
    }
    const int64_t shapes[][2] = {{1, 4096}, {4096, 1}, {64, 64}};
    for (int shape = 0; shape < 3; shape++)
        assert_int_not_equal(fingerprint_of_array(one, 8, 2, shapes[shape]).weighted,
                             fingerprint_of_array(other, 8, 2, shapes[shape]).weighted);
}

static int variety_of(size_t width, size_t count, size_t split)
{
    struct variety first = {0}, second = {0};
    variety_add(&first, values, width, split);
    variety_add(&second, values + split * width, width, count - split);
    variety_merge(&first, &second);
    return first.count;
}

static void one_odd_value_anywhere_is_seen(void **state)
{
    (void)state;
    for (size_t width = 1; width <= 9; width++) {
        for (size_t place = 2; place < 5000; place += 283) {
            memset(values, 7, sizeof values);
            assert_int_equal(variety_of(width, 5000, 2600), VARIETY_CONSTANT);
            values[width] = 1;
            values[(place + 1) * width] = 1;
            assert_int_equal(variety_of(width, 5000, 2600), VARIETY_TWO_VALUES);
            values[place * width + width - 1] = 2;
            assert_int_equal(variety_of(width, 5000, 2600), VARIETY_MANY);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_kernel_gives_the_sum_of_the_elements, fill),
        cmocka_unit_test_setup(rows_of_any_length_are_padded_alike, fill),
        cmocka_unit_test(the_largest_bytes_overflow_nothing),
        cmocka_unit_test_setup(moving_back_undoes_moving, fill),
        cmocka_unit_test(a_thue_morse_sequence_differs_from_its_opposite),
        cmocka_unit_test(one_odd_value_anywhere_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
