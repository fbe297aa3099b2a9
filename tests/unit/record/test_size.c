#include "record/record.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void sizes_are_read_as_typed(void **state)
{
    (void)state;
    const struct {
        const char *text;
        size_t bytes;
    } cases[] = {
        {"64MiB", 64 << 20},  {" 64 mib ", 64 << 20}, {"64m", 64 << 20},         {"64Mi", 64 << 20},
        {"64MB", 64000000},   {"1.5G", 3 << 29},      {".5 gb", 500000000},      {"2048k", 2 << 20},
        {"1048576", 1 << 20}, {"1048576 B", 1 << 20}, {"1TiB", (size_t)1 << 40},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        size_t bytes = 0;
        assert_null(dayu_record_read_size(cases[i].text, &bytes));
        assert_int_equal(bytes, cases[i].bytes);
    }
}

static void a_bad_size_says_why(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", "no size"},     {"lots", "no size"},    {"-1G", "no size"},
        {"1,5G", "no size"}, {"1.2.3M", "no size"},  {"5 MiBs", "no size"},
        {"1G 2", "no size"}, {"M", "no size"},       {"512", "add a unit"},
        {"0", "add a unit"}, {"10KiB", "too small"}, {"99999999999999999999999G", "too large"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        size_t bytes = 7;
        const char *problem = dayu_record_read_size(cases[i][0], &bytes);
        assert_non_null(problem);
        assert_non_null(strstr(problem, cases[i][1]));
        assert_int_equal(bytes, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_as_typed),
        cmocka_unit_test(a_bad_size_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
