/* The stacks of CPython 3.10 to 3.14, read without the interpreter's lock: a thread's own frames do
 * not change while it is inside a C call. */
#ifndef DAYU_STACK_PYTHON_H
#define DAYU_STACK_PYTHON_H

#include "stack/call.h"

#include <stddef.h>

/* Looks for an interpreter. Returns an address in its code, or 0. */
uintptr_t python_start(void);

/* The calling thread's state; 0 if it runs no Python. */
uintptr_t python_thread(void);

/* Whether that thread holds the interpreter's lock. */
bool python_holds_lock(void);

/* The state of the thread that was there first, which may be `thread`; 0 if it cannot be found. */
uintptr_t python_first_thread(uintptr_t thread);

/* Stores a thread's frames, and returns their number. `foreign`: it is not the calling thread. */
int python_calls(uintptr_t thread, bool foreign, struct call *calls, int capacity);

/* These give UTF-8, which is empty if it does not fit, and 0 for a call that has no line. */
void python_file(struct call call, bool foreign, char *text, size_t capacity);
void python_function(struct call call, bool foreign, char *text, size_t capacity);
int python_line(struct call call, bool foreign);

#endif
