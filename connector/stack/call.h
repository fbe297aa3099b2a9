/* A thread's stack, as the calls that are under way, the innermost first. Taking one allocates
 * nothing, calls no code of the program's, and is safe in a signal handler. */
#ifndef DAYU_STACK_CALL_H
#define DAYU_STACK_CALL_H

#include <stdbool.h>
#include <stdint.h>

enum { CALL_COMPILED = -1 };

struct call {
    uintptr_t place;     /* a return address, or a Python code object */
    int32_t instruction; /* within that object, or CALL_COMPILED */
    uint32_t mark;       /* tells code objects apart that had one address in turn */
};

/* Stores the calling thread's compiled frames, without the tracer's, up to the first one that
 * returns into [stop, stop_end). Returns their number. */
int compiled_calls(struct call *calls, int capacity, uintptr_t stop, uintptr_t stop_end);

#endif
