/* What one step did to one dataset. */
#ifndef DAYU_MODEL_ACCESS_H
#define DAYU_MODEL_ACCESS_H

#include "model/file.h"
#include "region/region.h"

typedef enum {
    ROUTE_SELECTION = TRACE_ROUTE_SELECTION,
    ROUTE_CHUNK = TRACE_ROUTE_CHUNK, /* H5Dread_chunk, H5Dwrite_chunk, or a Zarr chunk's file */
    ROUTE_COPY = TRACE_ROUTE_COPY,   /* H5Ocopy, or the kernel copying a file */
    ROUTE_PLAIN,     /* read() and write(), of a plain file or at a dataset's offsets */
    ROUTE_VIRTUAL,   /* reached through a virtual dataset, which has the call's time */
    ROUTE_DEFINITION /* the making of a virtual dataset's mappings: no call, no bytes */
} Route;

/* A run of like calls; see struct trace_operation. There may be tens of millions: keep it small. */
typedef struct Operation {
    const char *selection; /* NULL: unknown, at most the whole dataset */
    Time began, ended;
    int64_t bytes;
    float seconds;    /* inside the calls */
    int32_t calls;    /* 0: the rest of the selection of the operation before it */
    int32_t advance;  /* along `axis`, from one call to the next */
    guint thread;     /* in workflow->threads */
    guint site;       /* see operation_site() */
    guint content;    /* 1 + its place in workflow->contents; 0: none */
    int32_t transfer; /* enum trace_transfer bits */
    guint8 action;    /* enum trace_action */
    guint8 route;
    guint8 axis;
    bool inexact : 1;   /* it touched at most its selection, perhaps less */
    bool condensed : 1; /* it stands for scattered calls; see load/condense.h */
} Operation;

/* It selects what condensed calls touched, and is no selection that the program made. */
static inline bool operation_is_footprint(const Operation *operation)
{
    return operation->condensed && !operation->calls;
}

/* What is known of the values that an operation moved. */
typedef struct {
    int32_t kind; /* see trace/fingerprint.h; 0: no fingerprint */
    uint64_t sum, weighted;
    Dataset *source; /* for a write by ROUTE_COPY */
} Content;

struct Access {
    guint index; /* below workflow->access_count */
    Step *step;
    Dataset *dataset;
    GArray *operations; /* Operation, by time */
    Tally calls[3];     /* by action: what the operations add up to */
    int64_t opens;
    const Site *opened_at; /* its first opening or creation; may be NULL */
    GArray *lookups;       /* SiteTally: the openings after its first few; may be NULL */
    Time open_time;        /* opening and closing, which flushes deferred writes */
    Time first, last;      /* of operations; without any, of openings */
    Time opened, closed;
    int64_t cache_bytes;     /* the chunk cache's size; 0: unknown */
    int cache_slots;         /* likewise */
    bool condensed;          /* some of its operations are */
    const char *memory_type; /* that HDF5 converted its values from or to; NULL: none */
    int64_t tuned_cache;     /* the largest that --tune gave it; 0: none */
    int64_t refused_cache;   /* likewise, that it had no room for */
    bool tuned_conversion;
    Traffic traffic;        /* the requests that were attributed to the dataset */
    Region *read, *written; /* the unions of its selections; NULL: nothing */
};

/* Appends an operation, in any order of time, and counts it. */
void access_add(Access *access, const Operation *operation);

/* The same for an array of them, which it takes over. */
void access_take(Access *access, GArray *operations);

/* Where its first call was made or, failing that, its dataset or file opened; may be NULL. */
const Site *operation_site(const Workflow *workflow, const Operation *operation);

typedef struct {
    const Site *site;
    Tally calls;
} SiteTally;

/* Adds to the site's SiteTally in the list, unless the site is NULL. */
void site_tallies_add(GArray *tallies, const Site *site, Tally calls);

/* Puts those first that took the most time. */
void site_tallies_rank(GArray *tallies);

/* Adds the sites of the access's reads, writes or resizes to such a list. */
void access_tally_sites(const Workflow *workflow, const Access *access, enum trace_action action,
                        GArray *tallies);

/* What calls weigh against those of another line. */
Time tally_weight(Tally calls);

/* The costliest of them; NULL if none is known. */
const Site *access_site(const Workflow *workflow, const Access *access, enum trace_action action);

/* Changes the `rank` lengths of `shape` as a resize did. Returns false if that is not known. */
bool operation_resizes_to(const Operation *resize, int rank, int64_t *shape);

/* An access may hold nothing but openings and requests. */
bool access_moved_data(const Access *access);

#endif
