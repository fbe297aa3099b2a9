/* The walk of compiled stacks, held against the C library's backtrace(). */
#include "stack/call.h"
#include "stack/module.h"

#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include <cmocka.h>

#define SEPARATE __attribute__((noinline)) static

enum { DEEPEST = 128, ROUNDS = 300 };

static int differences, compared;
static volatile int sink;

/* The first address of each lies in this function; a sanitizer adds one of its own before. */
SEPARATE void compare(void)
{
    void *expected[DEEPEST];
    struct call calls[DEEPEST];
    int known = backtrace(expected, DEEPEST), count = compiled_calls(calls, DEEPEST, 0, 0), at = 0;
    while (at < known && expected[at] != __builtin_return_address(0))
        at++;
    differences += count - 1 != known - at;
    for (int i = 1; i < count && at < known; i++, at++, compared++)
        differences += calls[i].place != (uintptr_t)expected[at];
}

SEPARATE void descend(unsigned plan);

SEPARATE void with_variable_array(unsigned plan)
{
    volatile char array[1 + plan % 5000];
    array[0] = 1;
    descend(plan);
    sink += array[0];
}

SEPARATE void with_realigned_frame(unsigned plan)
{
    _Alignas(256) volatile char aligned[256];
    volatile char array[1 + plan % 100];
    aligned[0] = array[0] = 1;
    descend(plan);
    sink += aligned[0] + array[0];
}

SEPARATE void with_large_frame(unsigned plan)
{
    volatile char array[70000];
    array[0] = 1;
    descend(plan);
    sink += array[0];
}

static int on_comparison(const void *first, const void *second)
{
    descend(*(const unsigned *)first);
    return first != second;
}

SEPARATE void through_the_c_library(unsigned plan)
{
    unsigned pair[] = {plan, plan};
    qsort(pair, 2, sizeof *pair, on_comparison);
}

/* Each two bits of the plan choose a kind of frame. */
SEPARATE void descend(unsigned plan)
{
    static void (*const kinds[])(unsigned) = {with_variable_array, with_realigned_frame,
                                              with_large_frame, through_the_c_library};
    if (plan)
        kinds[plan % 4](plan / 4);
    else
        compare();
    sink++;
}

static void *try_plans(void *unused)
{
    unsigned seed = 12;
    for (int round = 0; round < ROUNDS; round++)
        descend((unsigned)rand_r(&seed) % 65536);
    return unused;
}

static void agrees_with_backtrace(void **state)
{
    pthread_t thread;
    try_plans(state);
    assert_int_equal(pthread_create(&thread, NULL, try_plans, NULL), 0);
    pthread_join(thread, NULL);
    assert_int_equal(differences, 0);
    assert_true(compared > 20 * ROUNDS);
}

static int coroutine_depth;

static void coroutine(void)
{
    struct call calls[DEEPEST];
    coroutine_depth = compiled_calls(calls, DEEPEST, 0, 0);
}

static void ends_where_a_coroutine_began(void **state)
{
    (void)state;
    static char stack[1 << 16];
    ucontext_t back, context;
    memset(stack, 0x5a, sizeof stack);
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    context.uc_link = &back;
    makecontext(&context, coroutine, 0);
    swapcontext(&back, &context);
    assert_int_in_range(coroutine_depth, 1, 2);
}

static void stops_at_the_given_module_and_when_full(void **state)
{
    (void)state;
    struct call calls[DEEPEST];
    struct module caller;
    assert_true(module_find((uintptr_t)__builtin_return_address(0), &caller));
    assert_non_null(strstr(caller.name, "cmocka"));
    assert_int_equal(compiled_calls(calls, DEEPEST, caller.start, caller.end), 1);
    assert_int_equal(compiled_calls(calls, 2, 0, 0), 2);
    assert_false(module_find((uintptr_t)calls, &caller));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_backtrace),
        cmocka_unit_test(ends_where_a_coroutine_began),
        cmocka_unit_test(stops_at_the_given_module_and_when_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
