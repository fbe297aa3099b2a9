/* What is particular to files that HDF5 reaches through MPI-IO. Nothing here calls MPI, or waits
 * for another rank. */
#ifndef DAYU_DRIVER_MPIO_H
#define DAYU_DRIVER_MPIO_H

#include "owner.h"

#include "record/watch.h"

/* Before a request to any driver, while HDF5's context is still in the caches. Tells the activity
 * how MPI-IO moves its raw data. Returns whether a file view stands in for address and size. */
bool mpio_note_request(const struct files *files, const struct open_file *file,
                       enum trace_action action, H5FD_mem_t type);

/* Brackets a call of any driver. If that is MPI-IO, it records the system calls. */
struct mpio_call {
    struct dayu_watch watch;
    struct files *files;
    struct open_file *file;
    enum trace_request_kind kind;
};

void mpio_call_begin(struct mpio_call *call, struct files *files, struct open_file *file,
                     enum trace_request_kind kind);
void mpio_call_end(struct mpio_call *call);

/* Between those, if it has a file: the call is one request for this range. */
void mpio_call_expect(struct mpio_call *call, enum trace_action action, haddr_t address,
                      size_t size, int64_t began);

/* After them: how to record its requests. */
static inline enum trace_level mpio_call_level(const struct mpio_call *call,
                                               const struct open_file *file)
{
    bool was_system_call = file->kind != DRIVER_MPI || (call->file && call->watch.expected.met);
    return was_system_call ? TRACE_LEVEL_BOTH : TRACE_LEVEL_LOGICAL;
}

/* After the driver has opened the file. */
void mpio_examine(const struct files *files, struct open_file *file, hid_t access_list);

/* After a read or write of datasets has succeeded: its enum trace_transfer bits. */
int32_t mpio_transfer(const struct files *files, const struct activity *activity);

#endif
