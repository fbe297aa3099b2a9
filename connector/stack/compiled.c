/* Walks a stack of compiled code. */
#include "stack/call.h"
#include "stack/memo.h"
#include "stack/unwind_rule.h"
#include "trace/hot.h"

#include <pthread.h>
#include <string.h>

/* Drops the signature that AArch64 may put into a return address. */
#define ADDRESS_BITS (((uintptr_t)1 << 48) - 1)

extern void *__libc_stack_end;

struct registers {
    const uintptr_t *stack, *frame;
    uintptr_t address;
};

union stored_rule {
    struct unwind_rule rule;
    uint32_t bits; /* 0: the address is in no module */
};

static union stored_rule rule_at(uintptr_t address)
{
    uint64_t key = memo_mix(0, address);
    union stored_rule stored = {.bits = memo_get(key)};
    struct module module;
    if (stored.bits || !module_find(address - 1, &module))
        return stored;
    stored.rule = unwind_rule_find(&module, address);
    stored.rule.is_tracer = strncmp(basename(module.name), "libdayu", strlen("libdayu")) == 0;
    memo_put(key, stored.bits);
    return stored;
}

/* A thread's own record lies at the top of its stack, and the first thread's below all stacks. */
static const uintptr_t *end_of_stack(const uintptr_t *stack)
{
    const uintptr_t *thread = (const uintptr_t *)pthread_self();
    return thread > stack ? thread : __libc_stack_end;
}

/* Whatever the rule says, only the stack in use is read. */
static bool step_out(struct registers *at, struct unwind_rule rule, const uintptr_t *end)
{
    const uintptr_t *top, *saved_frame;
    if (rule.base == UNWIND_STOP ||
        (rule.base != UNWIND_STACK && (at->frame < at->stack || at->frame >= end)))
        return false;
    if (rule.base == UNWIND_REALIGNED) {
        if (at->frame - rule.offset < at->stack)
            return false;
        top = (const uintptr_t *)*(at->frame - rule.offset);
        saved_frame = at->frame;
    } else {
        top = (rule.base == UNWIND_STACK ? at->stack : at->frame) + rule.offset;
        saved_frame = top - rule.saved_frame;
    }
    if (top <= at->stack || top > end || saved_frame < at->stack)
        return false;
    if (saved_frame != top)
        at->frame = (const uintptr_t *)*saved_frame;
    at->stack = top;
    at->address = top[-1] & ADDRESS_BITS;
    return true;
}

HOT_CODE __attribute__((noinline)) int compiled_calls(struct call *calls, int capacity,
                                                      uintptr_t stop, uintptr_t stop_end)
{
    const uintptr_t *own = __builtin_frame_address(0), *end = end_of_stack(own);
    struct registers at = {own + 2, (const uintptr_t *)own[0], own[1] & ADDRESS_BITS};
    int count = 0;
    memo_prefetch();
    while (count < capacity && (at.address < stop || at.address >= stop_end)) {
        union stored_rule stored = rule_at(at.address);
        if (!stored.bits)
            break;
        if (!stored.rule.is_tracer)
            calls[count++] = (struct call){at.address, CALL_COMPILED, 0};
        if (!step_out(&at, stored.rule, end))
            break;
    }
    return count;
}
