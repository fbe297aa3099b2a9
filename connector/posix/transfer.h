/* Records the bytes that calls move through descriptors. */
#ifndef DAYU_POSIX_TRANSFER_H
#define DAYU_POSIX_TRANSFER_H

#include "descriptor.h"

#include "record/watch.h"

#include <sys/types.h>

/* In place of an offset: the call used the descriptor's own, and moved it. */
#define AT_CURRENT_OFFSET ((int64_t)-1)

struct transfer {
    struct descriptor *descriptor; /* NULL: not traced */
    int64_t began;
    struct dayu_watch *watch; /* who is to record it instead, or NULL */
};

struct transfer transfer_begin(int number);

/* Records a call that returned `moved`, and returns that. */
ssize_t transfer_end(struct transfer transfer, enum trace_action action, int64_t offset,
                     ssize_t moved);

/* The same, with a look at the `bytes` that the code at `caller` moved. */
ssize_t transfer_end_with(struct transfer transfer, enum trace_action action, int64_t offset,
                          ssize_t moved, const void *bytes, const void *caller);

/* The same for a copy made by the kernel. */
ssize_t transfer_end_copy(struct transfer source, int64_t source_offset, struct transfer target,
                          int64_t target_offset, ssize_t moved);

/* Inside the tracer: records one request, whose file and count it fills in. */
void transfer_record(struct descriptor *descriptor, struct trace_request *request);

#endif
