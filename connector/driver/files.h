/* The files that one copy of HDF5 has open, and their rows. */
#ifndef DAYU_DRIVER_FILES_H
#define DAYU_DRIVER_FILES_H

#include "hdf5/library.h"
#include "hdf5/table.h"
#include "record/runs.h"

#include <sys/types.h>

enum driver_kind {
    DRIVER_OTHER,
    DRIVER_POSIX, /* its handle is a descriptor */
    DRIVER_STDIO,
    DRIVER_COMPOSITE, /* passes its requests on to other files */
    DRIVER_CORE,      /* its addresses are memory */
    DRIVER_MPI,
    DRIVER_PYTHON /* h5py's, over a file object */
};

struct open_file {
    H5FD_t *handle;             /* NULL once closed, and for a file that no hook saw */
    const H5FD_class_t *driver; /* as it was before the hook */
    enum driver_kind kind;
    struct open_file *whole;
    char *path;
    int descriptor;
    int mode;
    int holders;
    bool is_pinned;       /* `path` is resolved */
    bool discards_writes; /* they change an image in memory, and not the file that it came from */
    bool has_no_witness;  /* no plain-file tracer is there to tell of MPI-IO's system calls */
    int64_t longest_read;
    int64_t page_size; /* 0 without a page buffer */
    int64_t opened;
    int rank, ranks;      /* in its communicator; 0 without MPI-IO */
    int32_t mpi;          /* enum trace_mpi bits */
    unsigned long number; /* HDF5's; 0 until the file is first used */

    struct trace_file *row;
    int32_t id;
    unsigned epoch;
    pid_t pid;                     /* that wrote the row; 0: there is none yet */
    struct dayu_run runs[2][2][2]; /* by whether they are physical, action and kind */
    struct table heaps;            /* who has filled each unwritten global heap, by its offset */

    /* These belong to the VOL layer. */
    bool observed; /* the connector has met one of its objects */
    char *mount_point;
    struct table datasets; /* by token */
    struct table names;    /* by token, for datasets that were opened without one */
    bool names_listed;
};

struct activity;

struct files {
    const struct hdf5 *hdf5;
    struct table by_handle, by_number;
    struct table drivers;     /* by the address of their name */
    struct open_file *opener; /* the file in whose callback HDF5 is, and may open members */
    struct activity *activity;
    int64_t passed_owner; /* the tag of the request that a composite driver is passing on */
    uint64_t requests;
};

struct files *files_of(int copy);

/* A file that has one holder and no row yet. HDF5 opens files only to compare them, so the row
 * waits for the first use. NULL when out of memory. */
struct open_file *file_new(const char *path, unsigned flags);

struct open_file *file_hold(struct open_file *file);
void file_release(struct files *files, struct open_file *file);

/* The open file that HDF5 knows by `number`, or NULL. */
struct open_file *file_find(struct files *files, unsigned long number);
void file_set_number(struct files *files, struct open_file *file, unsigned long number);

/* Writes the file's row, and again in each new epoch. Returns its id. */
int32_t file_describe(struct files *files, struct open_file *file);

static inline int32_t file_id(struct files *files, struct open_file *file)
{
    return file->pid && file->epoch == dayu_record_epoch ? file->id : file_describe(files, file);
}

/* Whether this is a forked child that has not used the file. Closing it then leaves no row. */
bool file_is_parents(const struct open_file *file);

/* Stores the close time and stamp, by the descriptor if there still is one. */
void file_stamp(struct files *files, struct open_file *file);

void warn_out_of_memory(void);

#endif
