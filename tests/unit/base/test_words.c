#include "base/choice.h"
#include "base/words.h"

#include <cmocka.h>

static void amounts_have_three_digits_at_most(void **state G_GNUC_UNUSED)
{
    assert_string_equal(say_bytes(0).text, "0 B");
    assert_string_equal(say_bytes(1536).text, "1.5 KiB");
    assert_string_equal(say_bytes((1 << 20) - 1).text, "1 MiB");
    assert_string_equal(say_bytes(INT64_MAX).text, "8 EiB");
    assert_string_equal(say_seconds(0.3204).text, "320 ms");
    assert_string_equal(say_seconds(0.99999).text, "1 s");
    assert_string_equal(say_seconds(9000).text, "2.5 h");
    assert_string_equal(say_number(-123456).text, "-123,456");
    assert_string_equal(say_count(1, "process").text, "1 process");
    assert_string_equal(say_count(12000, "process").text, "12,000 processes");
}

static void bad_bytes_and_controls_become_text(void **state G_GNUC_UNUSED)
{
    g_autofree char *printable = text_printable("é\n\xff\xe2\x82");
    assert_string_equal(printable, "é\\x0a\\xff\\xe2\\x82");
    json_t *string = text_json("é\n\xff");
    assert_string_equal(json_string_value(string), "é\n\\xff");
    json_decref(string);
}

static void amounts_take_their_own_units_only(void **state G_GNUC_UNUSED)
{
    double amount = 0;
    assert_true(parse_amount("", " 64 kib ", UNIT_BYTES, &amount, NULL) && amount == 65536);
    assert_true(parse_amount("", "2min", UNIT_SECONDS, &amount, NULL) && amount == 120);
    assert_true(parse_amount("", "50%", UNIT_RATIO, &amount, NULL) && amount == 0.5);
    const char *const refused[] = {"", "-1", "nan", "inf", "1ms", "1,5", "k"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(parse_amount("", refused[i], UNIT_BYTES, &amount, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_have_three_digits_at_most),
        cmocka_unit_test(bad_bytes_and_controls_become_text),
        cmocka_unit_test(amounts_take_their_own_units_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
