/* How to get from a function's frame to its caller's. */
#ifndef DAYU_STACK_UNWIND_RULE_H
#define DAYU_STACK_UNWIND_RULE_H

#include "stack/module.h"

/* How to find the frame's top, which is the caller's stack pointer. The return address lies just
 * below it. */
enum unwind_base {
    UNWIND_STOP = 1,  /* the outermost frame, or one that cannot be followed */
    UNWIND_STACK,     /* the stack pointer + offset */
    UNWIND_FRAME,     /* the frame pointer + offset */
    UNWIND_REALIGNED, /* stored at the frame pointer - offset; the caller's is stored at 0 */
};

/* Distances are in words. */
struct unwind_rule {
    unsigned base : 3;
    unsigned offset : 21;
    unsigned saved_frame : 7; /* the caller's frame pointer lies so far below the top; 0: kept */
    unsigned is_tracer : 1;
};

struct unwind_rule unwind_rule_find(const struct module *module, uintptr_t return_address);

#endif
