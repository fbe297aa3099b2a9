/* What is made of a plain opening's requests. */
#include "ingest/plain/plain.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Step step;

static void add_reads(Opening *opening, int64_t offset, int64_t size, int32_t count, int64_t stride)
{
    if (!opening->requests)
        opening->requests = g_array_new(FALSE, FALSE, sizeof(Request));
    Request run = {.step = &step, .offset = offset, .size = size, .count = count, .stride = stride};
    g_array_append_val(opening->requests, run);
}

static void a_file_is_read_whole_only_without_a_gap(void **state)
{
    (void)state;
    Opening opening = {0};
    assert_false(plain_moved_all(&opening, TRACE_READ, 100));
    add_reads(&opening, 0, 10, 5, 20);
    add_reads(&opening, 0, 10, 9, 0);
    assert_false(plain_moved_all(&opening, TRACE_READ, 100));
    add_reads(&opening, 90, 10, 4, -20);
    assert_false(plain_moved_all(&opening, TRACE_READ, 100));
    add_reads(&opening, 10, 6, 2, 4);
    assert_true(plain_moved_all(&opening, TRACE_READ, 100));
    assert_false(plain_moved_all(&opening, TRACE_READ, 101));
    assert_false(plain_moved_all(&opening, TRACE_WRITE, 100));
    g_array_unref(opening.requests);
}

static void a_gap_is_seen_in_any_slice_of_many_requests(void **state)
{
    (void)state;
    enum { SIZE = 1100000 };
    Opening opening = {0};
    for (int64_t offset = 0; offset < SIZE; offset++)
        add_reads(&opening, offset, 1, 1, 0);
    assert_true(plain_moved_all(&opening, TRACE_READ, SIZE));
    const int64_t gaps[] = {0, SIZE / 2, SIZE / 2 + 1, SIZE - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        Request *moved = &g_array_index(opening.requests, Request, gaps[i]);
        moved->offset = 7;
        assert_false(plain_moved_all(&opening, TRACE_READ, SIZE));
        moved->offset = gaps[i];
    }
    g_array_unref(opening.requests);
}

static void the_queue_gives_every_request_in_order(void **state)
{
    (void)state;
    const int64_t counts[] = {0, 1, 2, 65536, 150001};
    for (size_t round = 0; round < G_N_ELEMENTS(counts); round++) {
        Opening opening = {0};
        for (int64_t offset = 0; offset < counts[round]; offset++)
            add_reads(&opening, offset, 1, 1, 0);
        RequestQueue queue = plain_take_requests(&opening);
        int64_t given = 0;
        for (const Request *request; (request = plain_next_request(&queue));)
            assert_int_equal(request->offset, given++);
        assert_int_equal(given, counts[round]);
        assert_null(opening.requests);
        assert_null(queue.requests);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_whole_only_without_a_gap),
        cmocka_unit_test(a_gap_is_seen_in_any_slice_of_many_requests),
        cmocka_unit_test(the_queue_gives_every_request_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
