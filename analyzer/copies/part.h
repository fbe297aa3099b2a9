/* What the search for copies compares: a step's sources and its targets. */
#ifndef DAYU_COPIES_PART_H
#define DAYU_COPIES_PART_H

#include "copies/copy.h"
#include "trace/fingerprint.h"

typedef struct Part {
    Access *access;
    Dataset *dataset;
    GPtrArray *versions;
    const GPtrArray *all_versions; /* of its dataset */
    Region *region;                /* a source's is one box */
    Box box;                       /* its bounds */
    int64_t elements;
    Time first, last; /* of the step's reads or writes */
    GQuark type;      /* whatever its byte order */

    int32_t kind;             /* of the recorded fingerprint; 0: there is none */
    struct fingerprint print; /* as if the box were at the origin */

    bool examined;        /* `obstacle` is up to date */
    const char *obstacle; /* why its values cannot be read now: "was removed"; NULL: they can */

    struct Part *follower; /* the source most likely to be placed after it */
    guint used_in;         /* the last attempt that placed it */
    bool charged;          /* a copy has counted the time spent reading it */
} Part;

/* What the step read whole, by time. */
GPtrArray *sources_of(const Lineage *lineage, Step *step);

/* NULL if the version cannot be a copy. */
Part *target_of(const Lineage *lineage, Version *version);
void part_free(Part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Part, part_free)

/* The operations of its access between `first` and `last`, of any action. */
const Operation *part_operations(const Part *part, guint *count);

/* Sets `kind` and `print` if the fingerprinted operations cover each element once. */
void part_take_recorded(Part *part, const Workflow *workflow, enum trace_action action);

/* Whether the file still holds the values that the step saw. Sets `obstacle` if not. */
bool part_is_intact(Part *part, GHashTable *memo);

/* Makes the memo, which keeps what was found out about files and datasets. */
GHashTable *part_memo_new(void);

typedef struct {
    Part *source;
    Box box; /* in the target */
} PlacedSource;

/* Gives the source's shape, at the origin, in a target of `rank` axes. There are several ways to
 * add axes, and way 0 adds leading ones. Returns false after the last way. */
bool part_shape_in(const Part *source, int rank, int way, Box *shape);

#endif
