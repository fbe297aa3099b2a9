/* MPI-IO regroups HDF5's requests, so only the plain-file tracer sees those that reach the file
 * system. The driver hook sets a watch around each of its calls to be told of them. */
#ifndef DAYU_RECORD_WATCH_H
#define DAYU_RECORD_WATCH_H

#include "record/record.h"

struct dayu_watch {
    const char *path; /* only its last component counts: MPI-IO strips and adds prefixes */
    bool found;       /* the file was opened under this watch */
    /* `request` has its action, offset, size, time and busy. */
    void (*seen)(struct dayu_watch *watch, struct trace_request *request);
};

/* The calling thread's watch, or NULL. */
DAYU_EXPORT struct dayu_watch *dayu_record_watch(void);
DAYU_EXPORT void dayu_record_set_watch(struct dayu_watch *watch);

/* Tells the watch of an opening. Returns whether it is of the watched file. */
DAYU_EXPORT bool dayu_record_watch_claims(const char *path);

#endif
