/* Where the data lives: files, their openings and their datasets. */
#ifndef DAYU_MODEL_FILE_H
#define DAYU_MODEL_FILE_H

#include "base/names.h"
#include "model/format.h"
#include "trace/selection.h"

typedef struct {
    int64_t count, bytes;
    Time busy;
} Tally;

/* Low-level requests, as [TRACE_READ or TRACE_WRITE][TRACE_RAW or TRACE_METADATA]. */
typedef struct {
    Tally of[2][2];
    int64_t system_calls[2]; /* by action: what MPI-IO made of them, where that was seen */
} Traffic;

void traffic_add(Traffic *sum, const Traffic *more);
Tally traffic_of_action(const Traffic *traffic, enum trace_action action);
Tally traffic_of_kind(const Traffic *traffic, enum trace_request_kind kind);

typedef struct {
    int64_t size; /* -1: no stamp */
    int64_t mtime;
} Stamp;

bool stamp_equal(Stamp a, Stamp b);

/* The modification times that a file may get from something that leaves its bytes alone. */
typedef struct {
    int64_t from, until;
} Leeway;

bool stamp_fits(Stamp known, Stamp found, Leeway leeway);

typedef enum {
    FATE_PRESENT,
    FATE_REMOVED,
    FATE_REPLACED,
    FATE_DISPLACED /* another file turned up under its name; it may have been moved, unseen */
} Fate;

/* A renaming, linking or resizing, which needs no opening. */
typedef struct {
    const char *path; /* the name that the step used */
    Step *step;
    Time time;
} Alteration;

typedef struct {
    File *target;
    const char *object; /* a dataset's or a group's path */
} ExternalLink;

/* A file from its creation or truncation to its removal or replacement. */
struct File {
    guint index;
    const char *path; /* its last known name */
    const char *host; /* NULL unless only that host sees it */
    const Format *format;
    bool in_memory;
    /* A library moved its values unseen, and the datasets are told from the offsets. */
    bool mapped;
    bool hides_values; /* such a file has small or virtual datasets, or links, in its metadata */
    const char *layout_lost; /* why the offsets could not be mapped: "is gone"; NULL: no need */
    bool edited_untraced;    /* its stamp changed between two openings */
    bool copied_untraced;    /* a file that nobody traced made turned up with its stamp */
    int64_t device, inode;
    Stamp stamp;   /* the last one seen; size -1 if a writer never closed it */
    Leeway leeway; /* of that, on disk now */
    Step *creator; /* NULL: it was there before */
    Time created;  /* or first seen */
    Fate fate;
    Time ended;     /* TIME_NEVER while present */
    Step *ended_by; /* NULL: nobody traced */
    File *copy_of;  /* the file with datasets began as the kernel's copy of that one */
    File *predecessor, *successor; /* the files that it replaced and that replaced it */
    File *
        whole; /* the family, split file or Zarr store that it is part of; parts hold no datasets */
    GPtrArray *parts;    /* of a store */
    GArray *alterations; /* Alteration, by time */
    GPtrArray *openings; /* by time */
    GPtrArray *datasets;
    GArray *links;     /* ExternalLink: those that were seen being made, to traced files */
    Dataset *chunk_of; /* the Zarr array of which it is a chunk or a shard */
    GArray *extents;   /* Extent, where plain requests needed them; see model/extent.h */
    int stripes;       /* on Lustre, at its end; 0: unknown */
    int64_t stripe_size;
    GArray *striped_writes; /* Request: its raw writes, if the stripes are known */
};

/* A run of requests, as the trace has it, with everything resolved. Plain ones are kept: keep it
 * small. */
typedef struct {
    Opening *opening;
    Step *step;
    Dataset *dataset; /* NULL: none or unknown */
    union {
        Opening *peer;
        const struct Operation *sum; /* if it is condensed, on the file's bytes */
    };
    union {
        int64_t token;    /* of an HDF5 opening's request */
        const Site *site; /* of a plain opening's; may be NULL */
    };
    int64_t offset, size, stride; /* offset -1: unknown */
    Time began, ended, busy;
    int32_t count;
    guint thread : 25; /* in workflow->threads */
    guint action : 1, kind : 1, basis : 3;
    guint beneath : 1;   /* a system call that MPI-IO made */
    guint condensed : 1; /* its offset and size only bound the selection of `sum` */
} Request;
G_STATIC_ASSERT(TRACE_BASIS_COPIED < 1 << 3);

/* HDF5 handed it to MPI-IO, so it need not have reached the file system as it is. */
bool request_is_logical(const Request *request);

/* It is logical, and the system calls that it became are in the trace too. */
bool request_is_regrouped(const Request *request);

enum { METADATA_SAMPLES = 8 };

struct Opening {
    guint index; /* below workflow->opening_count */
    File *file;
    Step *step;
    Process *process;
    const Site *site;   /* may be NULL */
    const char *path;   /* the file's name at the time */
    const char *driver; /* NULL: sec2, or a plain opening */
    Opening *whole;     /* for a member of a family or split file */
    enum trace_layer layer;
    unsigned mode; /* enum trace_mode bits */
    int ranks;     /* of its communicator; 0 without MPI-IO, or unknown */
    unsigned mpi;  /* enum trace_mpi bits */
    int64_t device, inode, birth;
    Stamp before, after;
    Time opened, closed; /* one never closed ends with its process, and has no stamp after */
    Time busy;
    Time sniffed;  /* what its library took to look at the format, just before */
    bool sniffing; /* only a look at the format; it keeps no requests */
    bool renames;  /* objects lost or changed their names, or got further ones, through it */
    /* While h5py did its I/O through this plain opening. Its requests then are HDF5's, and left
     * out. */
    Time lent, returned;
    Tally attributes[2]; /* by action */
    Tally lookups;       /* calls that found, made or changed a group, a link or an attribute */
    Tally datasets;      /* opening and closing them, which their accesses count too */
    Tally flushes;
    const Site *flushed_at;  /* for the last time; may be NULL */
    int32_t most_attributes; /* of one object; counted only where they are many, and `old_format` */
    bool old_format;         /* HDF5's, from before 1.8 */
    bool revived;            /* --tune let it take over the work of an earlier opening */
    Traffic traffic;
    /* Of a rank: the largest hashes of the offsets of its metadata reads. Two openings agree in as
     * large a part of them as they have reads in common. */
    guint32 metadata_sample[METADATA_SAMPLES];
    GArray *requests; /* Request, of plain openings until they become operations; may be NULL */
};

/* For sorting a list of them by time. */
int openings_compare(const void *first, const void *second);

/* Also if it was never closed. */
bool opening_changed_file(const Opening *opening);

/* Inside calls that were not on a dataset: opening and closing, groups, attributes and flushes. */
Time opening_busy(const Opening *opening);

typedef enum {
    DATASET_ARRAY,     /* a dataset, variable or array of its file's format */
    DATASET_BYTES,     /* a plain file's content: no name, one axis, elements of one byte */
    DATASET_ATTRIBUTES /* the attributes of a file that pass between steps, an element each */
} DatasetKind;

/* A piece of a virtual dataset. */
typedef struct {
    Step *step; /* whose opening saw it */
    Time time;
    const char *source_file, *source_dataset, *selection, *source_selection;
    bool missing;
    Dataset *source; /* NULL if it was not found */
} Mapping;

/* Fill values that a read of a virtual dataset got in place of a source's. */
typedef struct {
    Step *step;
    Dataset *view, *source; /* the source may be known from nothing else */
    Time time;
    int64_t bytes;
} MissingRead;

struct Dataset {
    guint index;
    File *file;
    DatasetKind kind;
    const char *name;           /* the last that a writer gave it; NULL for DATASET_BYTES */
    const char *type, *filters; /* as in struct trace_dataset; NULL: unknown, none */
    int rank;                   /* -1: unknown */
    int64_t *shape;             /* the last known */
    int64_t *first_shape;       /* the first known; NULL if it is the same */
    int64_t *chunks;            /* NULL unless chunked */
    Time measured;              /* when it had that shape */
    int64_t element_size;
    double payload; /* the mean bytes of a variable-length element; see dataset_measure_payload() */
    enum trace_layout layout;
    int deflate_level; /* 0: none or unknown */
    bool variable;     /* holds variable-length data */
    bool coordinate;   /* a dimension scale, or otherwise an axis of other data */
    int64_t token, address;
    Step *creator; /* NULL: it was there before */
    Time created;  /* or first seen */
    Time deleted;  /* TIME_NEVER unless it was unlinked; its file has a fate of its own */
    Step *deleted_by;
    Dataset *earlier; /* the one that held its token before */
    GPtrArray *accesses;
    GArray *mappings; /* Mapping, by time; NULL unless virtual */
};

int64_t dataset_elements(const Dataset *dataset);

/* Fills in the `rank` lengths that it had at `time`. */
void dataset_shape_at(const Dataset *dataset, Time time, int64_t *shape);

/* Sets the payload of a variable-length dataset from its operations so far, unless it has one. */
void dataset_measure_payload(Dataset *dataset);

/* The bytes of so many elements: for variable-length data, at the mean payload that was seen. */
int64_t dataset_bytes(const Dataset *dataset, int64_t elements);

/* When it or its file ceased to be, or TIME_NEVER. */
Time dataset_ended(const Dataset *dataset);

/* Libraries read these to open a file or to learn a shape, which is no use of its values. */
bool attribute_is_bookkeeping(const char *name);

#endif
