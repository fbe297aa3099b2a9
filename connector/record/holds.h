/* Tells when no thread can still be writing in a segment, without making any thread wait.
 *
 * A thread holds the current turn while it appends a row or extends a run. Once every hold of one
 * turn has ended, what was retired in that turn may be folded, and the next turn can begin. */
#ifndef DAYU_RECORD_HOLDS_H
#define DAYU_RECORD_HOLDS_H

#include <stdbool.h>

struct hold {
    int *count;
    unsigned turn;
};

/* These nest, and are async-signal-safe. */
struct hold hold_begin(void);

static inline void hold_end(struct hold hold)
{
    __atomic_sub_fetch(hold.count, 1, __ATOMIC_RELEASE);
}

/* The rest are called under the lock. */
unsigned holds_turn(void);
bool holds_of_last_turn_ended(void);
void holds_next_turn(void);
void holds_reset_after_fork(void);

#endif
