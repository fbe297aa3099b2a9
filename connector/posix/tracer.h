/* When the plain-file tracer may act. It runs inside shells, allocators and signal handlers, so it
 * calls no malloc, and never enters itself twice in one thread. */
#ifndef DAYU_POSIX_TRACER_H
#define DAYU_POSIX_TRACER_H

#include "record/record.h"

/* A preloaded library has room in the static TLS block; other models may allocate. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* False before the constructor has run, and in DaYu's own programs. */
bool tracer_started(void);

/* Brackets the tracer's own work, and keeps errno. If entering fails, do nothing and do not leave.
 * The program's call itself is made outside, since it may block or be cancelled. */
bool tracer_enter(void);
void tracer_leave(void);

/* Like tracer_enter(), but also fails in a vfork child, whose memory is its parent's. */
bool tracer_enter_to_change(void);
bool tracer_in_vfork_child(void);

/* The time, or 0 before the start. */
int64_t tracer_now(void);

/* Accounts for all that is still open, because the process exits or execs. */
void tracer_wind_up(bool streams_will_flush);

#endif
