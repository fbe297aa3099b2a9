/* The tree of the user's function calls that led to a program's openings, and the level in it at
 * which the program's jobs part ways. */
#ifndef DAYU_INGEST_STEPS_CALLS_H
#define DAYU_INGEST_STEPS_CALLS_H

#include "base/base.h"
#include "sites/site.h"

/* A function as it was called from one line. Successive calls from there cannot be told apart. */
typedef struct Call {
    struct Call *parent; /* the root has none, and stands for the threads and cells themselves */
    const Frame *from;
    const Frame *inside; /* some frame of it */
    int depth;
    bool passes_data;         /* it is the innermost call around some writer and its reader */
    bool passes_between_jobs; /* and these are in two functions that it calls */
    bool is_split;            /* the functions that it calls are jobs */
} Call;

typedef struct Calls Calls;

Calls *calls_new(void);
void calls_free(Calls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, calls_free)

/* The call that `frame` is in; the root for NULL. */
Call *calls_find(Calls *calls, const Frame *frame);

/* The innermost call around both. `a` may be NULL. */
Call *calls_common(Call *a, Call *b);

/* Note every flow of data, and then split once. */
void calls_note_flow(Call *writer, Call *reader);
void calls_split(Calls *calls);

/* The job that a call is part of, or NULL for flat code and its helpers for loading and saving. */
const Call *call_job(const Call *call);

/* The frame of the function that names work done within `call`, below wrappers; or NULL. */
const Frame *calls_name(const Calls *calls, const Call *call);

/* The line of flat code that led to `frame`. */
const Frame *calls_flat_line(Calls *calls, const Frame *frame);

#endif
