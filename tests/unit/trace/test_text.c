#include "trace/nearest.h"
#include "trace/selection.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void slabs_come_back_as_written(void **state)
{
    (void)state;
    const char *texts[] = {"()", "7", "0:512,3", "1:10:2", "0:23:10:3,4611686018427387903"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *cursor = texts[i];
        char text[TRACE_MAX_SLAB_TEXT];
        struct trace_slab slab;
        assert_true(trace_slab_parse(&cursor, &slab));
        assert_int_equal(*cursor, '\0');
        trace_slab_format(text, &slab);
        assert_string_equal(text, texts[i]);
    }
}

static void malformed_slabs_leave_the_cursor(void **state)
{
    (void)state;
    const char *texts[] = {"-1",     "5:5",       "9:2",
                           "0:10:0", "0:10:2:3",  "0:10:4",
                           "1,",     "1:2:1:1:1", "4611686018427387904",
                           "()1",    "1 "};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *cursor = texts[i];
        struct trace_slab slab;
        assert_false(trace_slab_parse(&cursor, &slab));
        assert_ptr_equal(cursor, texts[i]);
    }
}

static void the_nearest_word_is_close_or_none(void **state)
{
    (void)state;
    const char *const words[] = {"dir", "task", "content", "report", "graph", NULL};
    assert_string_equal(trace_nearest("taks", words), "task");
    assert_string_equal(trace_nearest("Contnet", words), "content");
    assert_string_equal(trace_nearest("directory", words), "dir");
    assert_string_equal(trace_nearest("rep", words), "report");
    assert_null(trace_nearest("verbose", words));
    assert_null(trace_nearest("", words));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slabs_come_back_as_written),
        cmocka_unit_test(malformed_slabs_leave_the_cursor),
        cmocka_unit_test(the_nearest_word_is_close_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
