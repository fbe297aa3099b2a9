/* What is known of each file descriptor. A duplicate counts as an opening of its own, so no entry
 * is shared, and offsets are asked of the kernel, which knows what other processes did to them. */
#ifndef DAYU_POSIX_DESCRIPTOR_H
#define DAYU_POSIX_DESCRIPTOR_H

#include "tracer.h"

#include <stdatomic.h>
#include <stdio.h>

enum descriptor_state {
    DESCRIPTOR_UNKNOWN,
    DESCRIPTOR_IGNORED,
    DESCRIPTOR_TRACED,
    DESCRIPTOR_WATCHED /* MPI-IO's, beneath HDF5; see record/watch.h */
};

/* The stdio stream on a descriptor; see stream.h. */
struct stream {
    FILE *file;
    _Atomic int64_t mark; /* the position up to which it has been accounted for */
    int64_t marked;       /* when */
    int64_t file_end;     /* as far as this stream knows */
    bool forked;          /* it has not been seen to move since a fork, when its buffer was here: */
    const char *read_cursor, *write_cursor;
};

struct descriptor {
    _Atomic int state;
    int number;
    int mode; /* enum trace_mode bits */
    bool is_document;
    bool awaits_netcdf; /* its calls will be recorded, once it is known which they are */
    uint64_t given_path_hash;
    bool recorded; /* this process has made a row for it, if perhaps in an earlier epoch */
    int64_t inode, opened, open_size, open_mtime;

    atomic_bool describing;
    _Atomic unsigned epoch;
    struct trace_file *_Atomic row;

    struct stream stream;
};

/* These enter the tracer by themselves. */

/* Tells of a descriptor that the program just opened, if `number` is not negative. */
void descriptor_opened(int number, const char *given_path, bool fresh, int64_t began);
void descriptor_duplicated(int from, int to);

/* The entry, if the descriptor is traced. Adopting first examines one that came from elsewhere. */
struct descriptor *descriptor_find(int number);
struct descriptor *descriptor_adopt(int number);

/* The entry, if the descriptor was opened under a watch. */
struct descriptor *descriptor_watched(int number);

/* Brackets a call that closes a descriptor. The entry is given up first, because another thread
 * may get the number as soon as it is closed. */
struct closing {
    struct trace_file *row;
    unsigned epoch;
    int64_t began;
    bool by_path; /* the row has yet to be stamped */
};
struct closing descriptor_closing(int number);
void descriptor_closed(struct closing closing);

/* The same for fclose, which may still write: such a file is stamped afterwards, by its `path`. */
struct closing descriptor_closing_stream(int number, char *path);
void descriptor_closed_stream(struct closing closing, const char *path);

void descriptor_closing_range(unsigned first, unsigned last);

/* The rest are for use inside the tracer. */

/* The entry in any state; NULL if the number is out of range. */
struct descriptor *descriptor_entry(int number);

/* The first traced descriptor from `number` on, or NULL. */
struct descriptor *descriptor_next(int number);

void descriptor_ignore(int number);

/* Its file row in this epoch, made on demand; NULL if nothing can be recorded. */
struct trace_file *descriptor_row(struct descriptor *descriptor);

/* For what turns out about an opening once it is in use. */
void descriptor_add_mode(struct descriptor *descriptor, enum trace_mode mode);

/* Ends its row with the file's stamp. Further I/O would begin another. */
void descriptor_stamp(struct descriptor *descriptor);

void descriptor_inherit(struct descriptor *descriptor);

#endif
