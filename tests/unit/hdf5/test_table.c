#include "hdf5/table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define KEYS 300

static void agrees_with_an_array(void **state)
{
    (void)state;
    static char values[KEYS];
    bool present[KEYS] = {false};
    struct table table = {0};
    srand(1);
    for (int round = 0; round < 20000; round++) {
        int chosen = 1 + rand() % (KEYS - 1);
        if (present[chosen])
            assert_ptr_equal(table_remove(&table, 16 * chosen), &values[chosen]);
        else if (rand() % 4)
            assert_true(table_put(&table, 16 * chosen, &values[chosen]));
        else
            assert_null(table_remove(&table, 16 * chosen));
        present[chosen] = table_get(&table, 16 * chosen) != NULL;
        for (int key = 1; round % 50 == 0 && key < KEYS; key++)
            assert_ptr_equal(table_get(&table, 16 * key), present[key] ? &values[key] : NULL);
    }
    assert_true(table.capacity <= 4 * KEYS);
    table_clear(&table, NULL);
    assert_null(table_get(&table, 16));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
