#include "record/holds.h"
#include "trace/hot.h"

#include <stdint.h>
#include <string.h>

#define STRIPE_BITS 5

HOT_DATA static unsigned turn;

/* By the turn's parity. Threads are spread over cache lines, so that they do not slow each other.
 */
HOT_DATA static struct {
    _Alignas(64) int counts[2];
} stripes[1 << STRIPE_BITS];

HOT_CODE struct hold hold_begin(void)
{
    uint64_t stack = (uintptr_t)__builtin_frame_address(0) >> 16;
    int *counts = stripes[stack * 0x9e3779b97f4a7c15 >> (64 - STRIPE_BITS)].counts;
    for (;;) {
        unsigned seen = __atomic_load_n(&turn, __ATOMIC_RELAXED);
        struct hold hold = {&counts[seen & 1], seen};
        __atomic_add_fetch(hold.count, 1, __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&turn, __ATOMIC_SEQ_CST) == seen)
            return hold;
        hold_end(hold);
    }
}

unsigned holds_turn(void)
{
    return turn;
}

bool holds_of_last_turn_ended(void)
{
    for (size_t i = 0; i < sizeof stripes / sizeof *stripes; i++)
        if (__atomic_load_n(&stripes[i].counts[(turn - 1) & 1], __ATOMIC_SEQ_CST))
            return false;
    return true;
}

void holds_next_turn(void)
{
    __atomic_add_fetch(&turn, 1, __ATOMIC_SEQ_CST);
}

void holds_reset_after_fork(void)
{
    memset(stripes, 0, sizeof stripes);
}
