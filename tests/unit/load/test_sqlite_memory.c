/* SQLite's blocks, taken and given back at random. */
#include "load/sqlite_memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <sqlite3.h>

enum { BLOCKS = 200, LARGEST = 10000 };

static void blocks_keep_their_bytes(void **state)
{
    (void)state;
    static unsigned char expected[LARGEST], *blocks[BLOCKS];
    static size_t sizes[BLOCKS];
    srand(1);
    for (int round = 0; round < 20000; round++) {
        int i = rand() % BLOCKS;
        size_t size = (size_t)(rand() % 4 ? rand() % 300 : rand() % LARGEST);
        blocks[i] = sqlite3_realloc64(blocks[i], size);
        assert_true(sqlite3_msize(blocks[i]) >= size);
        size_t kept = size < sizes[i] ? size : sizes[i];
        if (kept)
            assert_memory_equal(blocks[i], memset(expected, i, kept), kept);
        if (size)
            memset(blocks[i], i, sqlite3_msize(blocks[i]));
        sizes[i] = size;
    }
    for (int i = 0; i < BLOCKS; i++)
        sqlite3_free(blocks[i]);
    sqlite_memory_release();
}

static void a_block_is_kept_from_malloc_for_the_next_use(void **state)
{
    (void)state;
    void *block = sqlite3_malloc(96);
    sqlite3_free(block);
    void *other = malloc(96);
    assert_ptr_not_equal(other, block);
    assert_ptr_equal(sqlite3_malloc(96), block);
    sqlite3_free(block);
    free(other);
    sqlite_memory_release();
}

int main(void)
{
    sqlite_memory_configure();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_bytes),
        cmocka_unit_test(a_block_is_kept_from_malloc_for_the_next_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
