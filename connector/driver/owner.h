/* Whom a request belongs to: by HDF5's tag, then by the call in progress, else to nobody. */
#ifndef DAYU_DRIVER_OWNER_H
#define DAYU_DRIVER_OWNER_H

#include "files.h"

struct held_request;

/* The VOL call in progress. */
struct activity {
    struct open_file *file;
    int64_t token;      /* owns the raw requests that have no tag; 0: nothing does */
    int64_t payload[2]; /* variable-length bytes, by action */
    int32_t transfer;   /* how MPI-IO has moved its raw data: enum trace_transfer bits */
    bool has_own_list;  /* its transfer list is not the default, which asks nothing of MPI-IO */
    bool is_attribute;  /* what is read as raw data is not a dataset's */

    /* In calls whose tags do not follow the data, raw requests wait for owner_settle. */
    bool holds_requests;
    struct held_request *held;
    size_t held_count, held_room;
};

/* Inside a driver's callback: the token of the object that HDF5 is working on, or 0. */
int64_t owner_by_tag(const struct files *files);

/* Finds the owner of a request of `file`, and records it. `written` is a write's data, or NULL. */
void owner_record(struct files *files, struct open_file *file, struct trace_request *row,
                  const void *written);

/* Notes that the activity's dataset has put a variable-length value at `blob`. The global heap that
 * holds it is written much later, and is that dataset's unless another has filled it too. */
void owner_note_blob(const struct activity *activity, const void *blob);

/* Records the requests that an activity held. `owner` gets each with its tag as the token, and
 * returns the true one or 0. If it is NULL, they have none. */
void owner_settle(struct files *files, struct activity *activity,
                  int64_t (*owner)(const struct trace_request *row, void *data), void *data);

#endif
