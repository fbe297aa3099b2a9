/* MPI-IO regroups HDF5's requests, so only the plain-file tracer sees those that reach the file
 * system. The driver hook sets a watch around each of its calls to be told of them. */
#ifndef DAYU_RECORD_WATCH_H
#define DAYU_RECORD_WATCH_H

#include "record/record.h"

/* An independent request mostly becomes one system call just like it. The hook times and records
 * the request anyway, so such a call is neither timed nor told. */
struct dayu_expected {
    int64_t offset, size; /* size 0: nothing is expected, or no longer */
    int64_t began;
    enum trace_action action;
    bool met;
};

struct dayu_watch {
    const char *path; /* only its last component counts: MPI-IO strips and adds prefixes */
    bool found;       /* the file was opened under this watch */
    /* `request` has its action, offset, size, time and busy. */
    void (*seen)(struct dayu_watch *watch, struct trace_request *request);
    struct dayu_expected expected;
};

/* Only the first system call can be the one expected. */
static inline bool watch_is_met(struct dayu_watch *watch, enum trace_action action, int64_t offset,
                                int64_t size)
{
    bool met = size == watch->expected.size && offset == watch->expected.offset &&
               action == watch->expected.action;
    watch->expected.size = 0;
    watch->expected.met |= met;
    return met;
}

/* The calling thread's watch, or NULL. */
DAYU_EXPORT struct dayu_watch *dayu_record_watch(void);
DAYU_EXPORT void dayu_record_set_watch(struct dayu_watch *watch);

/* Tells the watch of an opening. Returns whether it is of the watched file. */
DAYU_EXPORT bool dayu_record_watch_claims(const char *path);

#endif
