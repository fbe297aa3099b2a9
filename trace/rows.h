/* What a trace holds. Each struct is a row of the SQL table of its name and, behind a header, a
 * record of the spool. docs/trace-format.md describes both.
 *
 * Times are nanoseconds of CLOCK_MONOTONIC since the process row's `monotonic`. Ids count from 1
 * within a process and a table; 0 means none. A row comes after the rows that it refers to. Text
 * is any bytes but NUL, or NULL. Threads may store ids out of order, and a kill may leave gaps. */
#ifndef DAYU_TRACE_ROWS_H
#define DAYU_TRACE_ROWS_H

#include <stdint.h>

#define TRACE_FORMAT_VERSION 2
#define TRACE_MAX_RANK 32          /* HDF5's own limit */
#define TRACE_MAX_TEXT (64 * 1024) /* bytes of one name or selection, with its NUL */
#define TRACE_MAX_RECORD (512 * 1024)

/* A process writes NAME.spool, and at its end folds that into NAME.sqlite. Both may be there for a
 * while, with the same rows. A file that ends in .tmp is unfinished, and no part of the trace. */
#define TRACE_DEFAULT_FOLDER "dayu-trace"
#define TRACE_SPOOL_SUFFIX ".spool"
#define TRACE_SQLITE_SUFFIX ".sqlite"
#define TRACE_TEMPORARY_SUFFIX ".tmp"

/* A file whose name begins so says only that its process has started, and has yet to do I/O. */
#define TRACE_PLACEHOLDER_PREFIX "started."

enum trace_table {
    TRACE_PROCESS = 1,
    TRACE_TASK,
    TRACE_FILE,
    TRACE_DATASET,
    TRACE_MAPPING,
    TRACE_OPERATION,
    TRACE_ATTRIBUTE,
    TRACE_REQUEST,
    TRACE_EVENT,
    TRACE_CODE,
    TRACE_FRAME,
    TRACE_TABLE_END
};

enum trace_ending {
    TRACE_ENDING_UNSEEN, /* killed, or still running */
    TRACE_ENDING_EXIT,
    TRACE_ENDING_EXEC,
    TRACE_ENDING_DISMISSED, /* a Python worker, whose parent sent it SIGTERM */
    TRACE_ENDING_FAILURE    /* an exit with another status than 0 */
};

/* In a merged file, the process with this uid stands for the inputs that were skipped: each is a
 * fault event, with its `path` and the cause as `text`. */
#define TRACE_SKIPPED_UID "skipped"

static inline enum trace_ending trace_ending_of(int status)
{
    return status & 0xff ? TRACE_ENDING_FAILURE : TRACE_ENDING_EXIT;
}

struct trace_process {
    const char *uid; /* unique over all traces; the same process met twice is read once */
    const char *host;
    const char *boot; /* processes with the same boot share their monotonic clock */
    const char *command;
    const char *directory;
    const char *run; /* DAYU_RUN: the user's label for this run of the workflow */
    const char *tracer_version;
    int64_t monotonic; /* the origin of this process's times */
    int64_t wall;      /* CLOCK_REALTIME at that origin */
    int64_t born;      /* when the process began: at or before 0, and never too early */
    int64_t ended;
    int32_t pid;
    int32_t parent_pid;
    int32_t rank;        /* in its MPI launch; -1: none */
    int32_t ranks;       /* of that launch, or of its largest communicator; 0: unknown */
    int32_t ending;      /* enum trace_ending */
    int32_t plain_files; /* 1: the plain-file tracer was loaded */
    int32_t content;     /* 1: values were fingerprinted */
    int32_t lossy;       /* 1: a tracer fault lost operations */
    int32_t no_offsets;  /* 1: some HDF5 requests could not be seen */
};

/* One process's share of a task. Rows with the same key, in any process, are one task. */
struct trace_task {
    const char *key;
    const char *name;
    const char *program; /* the script or program that the process runs; NULL in a declared task */
    int64_t family;      /* shared by a process, its forked children and its pool's workers */
    int64_t launch;      /* shared by the ranks of one launch; 0: none */
    int64_t started;     /* when the process began to run that program */
    int64_t began;
    int64_t ended; /* 0: with the process */
    int32_t id;
    int32_t declared; /* 1: begun through dayu/task.h */
    int32_t named;    /* 1: the user or the workflow manager chose the name */
};

enum trace_layer { TRACE_LAYER_HDF5, TRACE_LAYER_PLAIN };

enum trace_mode {
    TRACE_MODE_READ = 1,
    TRACE_MODE_WRITE = 2,
    TRACE_MODE_FRESH = 4,      /* this open created or truncated the file */
    TRACE_MODE_LOCAL = 8,      /* on a file system that other hosts do not see */
    TRACE_MODE_MEMORY = 16,    /* never reaches a disk */
    TRACE_MODE_INHERITED = 32, /* opened before a fork or exec, by the parent */
    TRACE_MODE_APPEND = 64,    /* a plain file whose writes go to its end */
    TRACE_MODE_HDF5 = 128,     /* a plain opening through which HDF5's signature passed */
    TRACE_MODE_NETCDF3 = 256,  /* likewise */
    TRACE_MODE_CALLS = 512,    /* a plain opening whose values all moved in recorded operations */
    TRACE_MODE_PROBE = 1024    /* HDF5 only looked for its signature, which may not be there */
};

/* An HDF5 file begins with this, or with a user block whose size is a power of two. */
#define TRACE_HDF5_SIGNATURE "\211HDF\r\n\032\n"
enum { TRACE_HDF5_SIGNATURE_BYTES = 8, TRACE_HDF5_LEAST_USER_BLOCK = 512 };

enum trace_mpi {
    TRACE_MPI_METADATA_READS = 1, /* are collective */
    TRACE_MPI_METADATA_WRITES = 2,
    TRACE_MPI_PHYSICAL = 4 /* the system calls beneath MPI-IO were seen */
};

/* One opening of a file. Sizes are -1 and the rest of a stamp 0 where there is none. */
struct trace_file {
    const char *path;   /* absolute and resolved */
    const char *driver; /* HDF5's; NULL for sec2 and for plain files */
    int64_t device;
    int64_t inode;
    int64_t birth; /* the inode's creation, in wall nanoseconds; tells a reused inode apart */
    int64_t open_size;
    int64_t open_mtime; /* wall nanoseconds */
    int64_t close_size;
    int64_t close_mtime;
    int64_t opened;
    int64_t closed;  /* 0: never seen to close */
    int64_t busy;    /* time inside the calls that opened and closed it */
    int64_t lookups; /* calls that found, made or changed a group or an attribute */
    int64_t lookup_busy;
    int64_t stripe_size;
    int32_t id;
    int32_t task;
    int32_t stack;
    int32_t whole;      /* for a member of a family or split file: the row that its datasets name */
    int32_t layer;      /* enum trace_layer */
    int32_t mode;       /* enum trace_mode bits */
    int32_t old_format; /* 1: its superblock is of the kind from before HDF5 1.8 */
    int32_t ranks;      /* of its communicator; 0 without MPI-IO */
    int32_t mpi;        /* enum trace_mpi bits */
    int32_t stripes;    /* on Lustre, at its end; one opening tells, and the others have 0 */
};

enum trace_layout {
    TRACE_LAYOUT_UNKNOWN,
    TRACE_LAYOUT_CONTIGUOUS,
    TRACE_LAYOUT_CHUNKED,
    TRACE_LAYOUT_COMPACT,
    TRACE_LAYOUT_VIRTUAL,
    TRACE_LAYOUT_EXTERNAL
};

enum trace_dataset_flag {
    TRACE_DATASET_CREATED = 1,  /* by this opening: earlier holders of the token are gone */
    TRACE_DATASET_VARIABLE = 2, /* the type holds variable-length data */
    TRACE_DATASET_INHERITED = 4
};

/* A type in memory, as a number: its size, and NumPy's letter for its kind or '{' for a record. */
#define TRACE_TYPE_KIND_BITS 8
#define TRACE_TYPE_BIG_ENDIAN 0x80 /* added to the letter */

/* One opening of a dataset. One that moves no data may leave the description (from `type` to
 * `filters`, and the layout) empty. */
struct trace_dataset {
    const char *name;  /* absolute within its own file; NULL while anonymous */
    const char *type;  /* as stored: "f8", ">i4", "S10", "str", "vlen<i2>", "{a:i1,b:f8}" */
    const char *shape; /* "512,512"; "" for a scalar */
    const char *chunks;
    const char *filters; /* "shuffle,deflate" */
    int64_t token;       /* the object header's address; for netCDF-3, 1 + the variable's id */
    int64_t address;     /* of contiguous data, from the file's first byte; 0: unknown */
    int64_t cache_bytes; /* the chunk cache's size; 0: unknown */
    int64_t opened;
    int64_t closed;
    int64_t busy;
    int32_t id;
    int32_t task;
    int32_t stack;
    int32_t file;
    int32_t element_size;
    int32_t layout; /* enum trace_layout */
    int32_t flags;  /* enum trace_dataset_flag bits */
    int32_t cache_slots;
    int32_t deflate_level;
    int32_t memory_type; /* the last that HDF5 had to convert from or to; 0: none */
};

/* One finite piece of a virtual dataset, as the opening `dataset` saw it. */
struct trace_mapping {
    const char *source_file; /* absolute and resolved; as written if it was not found */
    const char *source_dataset;
    const char *selection;
    const char *source_selection; /* NULL: all of the source */
    int64_t time;
    int32_t dataset;
    int32_t missing; /* 1: the source was not there when it was needed */
};

enum trace_action { TRACE_READ, TRACE_WRITE, TRACE_RESIZE };

enum trace_route { TRACE_ROUTE_SELECTION, TRACE_ROUTE_CHUNK, TRACE_ROUTE_COPY };

/* How a call went through MPI-IO; 0 if it did not. HDF5 may move some chunks each way. */
enum trace_transfer {
    TRACE_TRANSFER_INDEPENDENT = 1,
    TRACE_TRANSFER_COLLECTIVE = 2,
    TRACE_TRANSFER_ASKED = 4 /* the program asked for a collective one */
};

/* The higher bits say why it fell back: they are those of H5Pget_mpio_no_collective_cause for all
 * ranks, and then those of H5Pget_no_selection_io_cause. */
#define TRACE_TRANSFER_CAUSES(transfer) ((unsigned)(transfer) >> 4 & 0xfff)
#define TRACE_TRANSFER_SELECTION_CAUSES(transfer) ((unsigned)(transfer) >> 16)

static inline int32_t trace_transfer_of_causes(uint32_t causes, uint32_t selection_causes)
{
    return (int32_t)((causes & 0xfff) << 4 | (selection_causes & 0x7fff) << 16);
}

/* A run ends at a longer pause or span, which bounds the doubt about when one of its calls ran. */
#define TRACE_RUN_PAUSE_NS 1000000
#define TRACE_RUN_SPAN_NS 100000000

/* A run of like calls by one thread on one dataset, with no other transfer of that dataset by the
 * process between them. Call k covers `selection` moved k * step along `axis`. A resize selects
 * the whole new extent, and its call k is k * step longer. A selection too long for one row goes
 * on in further rows with no calls, bytes or busy time. The run ends at time + busy + idle. */
struct trace_operation {
    const char *selection; /* see selection.h; NULL: unknown, at most the whole dataset */
    int64_t time;
    int64_t busy;
    int64_t idle;
    int64_t bytes; /* of all calls: selected elements as stored, or the variable-length payload */
    int64_t content_sum; /* see fingerprint.h */
    int64_t content_weighted;
    int32_t content_kind; /* 0: no fingerprint */
    int32_t dataset;
    int32_t task;
    int32_t stack;
    int32_t thread;   /* counts from 0 within the process */
    int32_t action;   /* enum trace_action */
    int32_t route;    /* enum trace_route */
    int32_t source;   /* for a write by H5Ocopy: the dataset row that it copies */
    int32_t transfer; /* enum trace_transfer bits */
    int32_t axis;
    int32_t step;
    int32_t calls; /* stored last when a run grows */
};

struct trace_attribute {
    const char *name;
    int64_t token; /* of the object that carries it; 0: unknown */
    int64_t time;
    int64_t busy;
    int64_t bytes;
    int32_t file;
    int32_t task;
    int32_t stack;
    int32_t action;
};

enum trace_request_kind { TRACE_RAW, TRACE_METADATA };

/* How a request's owner was found or, for a plain file, how its bytes moved. */
enum trace_basis {
    TRACE_BASIS_NONE,
    TRACE_BASIS_TAG,
    TRACE_BASIS_OPERATION,
    TRACE_BASIS_MAPPED, /* mmap: any part of the range may have been touched, until `file` ended */
    TRACE_BASIS_COPIED  /* by the kernel, from or to `peer`, so the bytes are the same */
};

/* MPI-IO regroups what it is handed, so its bytes may be recorded at two levels. */
enum trace_level {
    TRACE_LEVEL_BOTH,    /* the request was a system call */
    TRACE_LEVEL_LOGICAL, /* HDF5 handed it to MPI-IO */
    TRACE_LEVEL_PHYSICAL /* a system call that MPI-IO made, for this rank or for others */
};

/* A run of low-level requests: request k is `size` bytes at offset + k * stride. */
struct trace_request {
    int64_t token;  /* of the owning object; 0: none or unknown */
    int64_t offset; /* from the file's first byte; -1: unknown, and so is the size */
    int64_t size;
    int64_t stride;
    int64_t time;
    int64_t busy;
    int64_t idle;
    int32_t file;
    int32_t task;
    int32_t stack; /* only for a plain file */
    int32_t thread;
    int32_t peer;
    int32_t action; /* TRACE_READ or TRACE_WRITE */
    int32_t kind;   /* enum trace_request_kind */
    int32_t basis;  /* enum trace_basis */
    int32_t level;  /* enum trace_level */
    int32_t count;  /* stored last when a run grows */
};

enum trace_event_kind {
    TRACE_EVENT_LINK = 1,      /* in `file`, the object `number` (a token) gained the name `path` */
    TRACE_EVENT_UNLINK,        /* in `file`, `path` was removed. `number`: the token of the object
                                  that went with it, or 0 if it lives on or is unknown */
    TRACE_EVENT_MOVE,          /* in `file`, `path` became `text` */
    TRACE_EVENT_FILE_RENAME,   /* the file or folder `path` became `text` */
    TRACE_EVENT_FILE_LINK,     /* the file `path` is now also `text` */
    TRACE_EVENT_FILE_REMOVE,   /* `path` was removed */
    TRACE_EVENT_FILE_RESIZE,   /* `path` was cut or extended to `number` bytes */
    TRACE_EVENT_DOCUMENT,      /* the Zarr metadata file `path` held `text` */
    TRACE_EVENT_FAULT,         /* the tracer gave the warning `text` */
    TRACE_EVENT_EXTERNAL_LINK, /* `file` gained a link to the object `text` of the file `path` */
    TRACE_EVENT_FLUSH,         /* `file`, or a dataset in it, was flushed */
    TRACE_EVENT_TUNING,        /* the process ran with --tune, and `number` bytes for it */
    TRACE_EVENT_TUNED_CACHE,   /* in `file`, the dataset `path` got a cache of `number` bytes */
    TRACE_EVENT_TUNED_OPENING, /* `file` took over the work of an earlier opening */
    TRACE_EVENT_TUNED_CONVERSION, /* in `file`, the dataset `path` is converted directly */
    TRACE_EVENT_TUNING_SHORT, /* in `file`, the dataset `path` needed a cache that takes `number`
                                 bytes, and there was no room */
    TRACE_EVENT_HEADER, /* `text` is the netCDF-3 header of `file`, without attributes, and escaped
                          as a URL is. Like a document, it comes in pieces; `number` is the place */
    TRACE_EVENT_FILE_TOUCH,    /* the modification time of `path` went from `text` to `number` */
    TRACE_EVENT_CHILD_CUT_OFF, /* the child whose pid is `number` died of a closed pipe */
    TRACE_EVENT_CHILD_CRASHED, /* or of a crash, or for lack of memory */
    TRACE_EVENT_FOLDER,        /* the process was traced into `path` */
    TRACE_EVENT_UNTRACED       /* it started the command `text` without DaYu's variables */
};

struct trace_event {
    const char *path;
    const char *text;
    int64_t number;
    int64_t time;
    int64_t busy;
    int32_t file;
    int32_t task;
    int32_t stack;
    int32_t kind; /* enum trace_event_kind */
};

enum trace_code_kind { TRACE_CODE_PYTHON, TRACE_CODE_PROGRAM, TRACE_CODE_LIBRARY };

/* A file of code, as it was when a frame first lay in it. */
struct trace_code {
    const char *path;     /* absolute, or Python's name for code without a file, as "<stdin>" */
    const char *build_id; /* in hexadecimal; NULL: none */
    int64_t size;         /* -1: there was no such file, or the build id tells enough */
    int64_t mtime;
    int32_t id;
    int32_t kind; /* enum trace_code_kind */
};

/* A call that was under way. A row's `stack` is its innermost frame, from which the callers lead
 * out; for a run, it is the first call's. A frame without code ends a thread's stack: its
 * callers are where Python's main thread stood at that moment. */
struct trace_frame {
    const char *function; /* in Python */
    int64_t address;      /* in compiled code: the return address, as the file counts it */
    int32_t id;
    int32_t caller;
    int32_t code;
    int32_t line; /* in Python */
};

#endif
