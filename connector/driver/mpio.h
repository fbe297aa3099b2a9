/* What is particular to files that HDF5 reaches through MPI-IO. Nothing here calls MPI, or waits
 * for another rank. */
#ifndef DAYU_DRIVER_MPIO_H
#define DAYU_DRIVER_MPIO_H

#include "owner.h"

#include "record/watch.h"

/* Brackets a call of any driver. If that is MPI-IO, it records the system calls, and tells the
 * activity whether raw data moved collectively. */
struct mpio_call {
    struct dayu_watch watch;
    struct files *files;
    struct open_file *file;
    enum trace_request_kind kind;
};

void mpio_call_begin(struct mpio_call *call, struct files *files, struct open_file *file,
                     enum trace_request_kind kind);
void mpio_call_end(struct mpio_call *call);

/* After the driver has opened the file. */
void mpio_examine(const struct files *files, struct open_file *file, hid_t access_list);

/* After a read or write of datasets has succeeded: its enum trace_transfer bits. */
int32_t mpio_transfer(const struct files *files, const struct activity *activity);

#endif
