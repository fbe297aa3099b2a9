/* Scattered calls, summed up, against a bitmap of what they touched. */
#include "load/condense.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { CELLS = 100000, CALLS = 20000 };

typedef struct {
    int64_t operations, calls, bytes;
    bool inexact;
    bool cells[CELLS];
} Seen;

static void note(SeriesOwner owner, const Operation *operation, void *context)
{
    (void)context;
    Seen *seen = owner.object;
    seen->operations++;
    seen->calls += operation->calls;
    seen->bytes += operation->bytes;
    seen->inexact |= operation->inexact;
    struct trace_slab slab;
    for (const char *cursor = operation->selection; trace_slab_parse(&cursor, &slab);)
        for (int64_t block = 0; block < slab.spans[0].count; block++)
            memset(seen->cells + slab.spans[0].start + block * slab.spans[0].stride, true,
                   (size_t)slab.spans[0].block);
}

/* Notes the call in `truth`, and in `kept` if the condenser leaves it. */
static void feed(Condenser *condenser, Seen *truth, Seen *kept, int cell, Operation run)
{
    char text[16];
    snprintf(text, sizeof text, "%d", cell);
    run.selection = text;
    note((SeriesOwner){.object = truth}, &run, NULL);
    SeriesOwner owner = {.object = kept};
    if (!condenser_take(condenser, owner, &run, &(struct trace_slab){1, {{cell, 1, 1, 1}}}))
        note(owner, &run, NULL);
}

static void scatter(Allowance allowance, Operation run, Seen *truth, Seen *kept)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    Condenser *condenser = condenser_new(allowance, note, NULL);
    for (int call = 0; call < CALLS; call++)
        feed(condenser, truth, kept, g_rand_int_range(dice, 0, CELLS), run);
    condenser_free(condenser);
    assert_int_equal(kept->calls, truth->calls);
    assert_int_equal(kept->bytes, truth->bytes);
}

static const Operation one_read = {.calls = 1, .bytes = 8};

static void a_small_trace_is_not_condensed(void **state)
{
    (void)state;
    assert_true(allowance_of(100, 1000, 1000).per_run <= 0);
    assert_true(allowance_of(100, 1001, 1000).per_run > 0);
}

static void with_room_the_footprint_is_exact(void **state)
{
    (void)state;
    static Seen truth, kept;
    scatter((Allowance){1, CALLS}, one_read, &truth, &kept);
    assert_int_in_range(kept.operations, 1, CALLS / 40);
    assert_false(kept.inexact);
    assert_memory_equal(kept.cells, truth.cells, CELLS);
}

static void without_room_it_is_widened_and_marked(void **state)
{
    (void)state;
    static Seen truth, kept;
    scatter((Allowance){0.01, 0}, one_read, &truth, &kept);
    assert_true(kept.inexact);
    for (int cell = 0; cell < CELLS; cell++)
        assert_true(kept.cells[cell] >= truth.cells[cell]);
}

static void fingerprints_and_long_runs_are_kept(void **state)
{
    (void)state;
    const Operation runs[] = {{.calls = 1, .content = 1}, {.calls = 1000}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree Seen *seen = g_new0(Seen, 2);
        scatter((Allowance){1, CALLS}, runs[i], &seen[0], &seen[1]);
        assert_int_equal(seen[1].operations, CALLS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_trace_is_not_condensed),
        cmocka_unit_test(with_room_the_footprint_is_exact),
        cmocka_unit_test(without_room_it_is_widened_and_marked),
        cmocka_unit_test(fingerprints_and_long_runs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
