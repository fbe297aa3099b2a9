/* How values pass between steps. */
#ifndef DAYU_LINEAGE_VERSION_H
#define DAYU_LINEAGE_VERSION_H

#include "model/workflow.h"

typedef struct Dependency Dependency;
typedef struct Phase Phase;
typedef struct Use Use;
typedef struct Version Version;

/* A step or, where steps feed each other, a stretch of one. Dependencies between phases, and the
 * edges from each phase to its step's next, form no cycle. */
struct Phase {
    guint index;
    Step *step;
    guint number; /* from 0 */
    guint level;  /* greater than that of every phase that it follows or depends on */
    Time began, ended;
};

/* One step's writes to a dataset, up to the moment when another step used them. */
struct Version {
    guint index;
    Dataset *dataset;
    Step *producer; /* NULL: an input, the values that were read and that nobody traced wrote */
    Phase *phase;   /* NULL for an input */
    guint number;   /* within the dataset, from 1; 0 for an input */
    Region *region;
    int64_t bytes;    /* of the region, each element once */
    double seconds;   /* spent writing it */
    Time first, last; /* of its writes */
    Time overwritten; /* by when writes or shrinking had taken its last element; else TIME_NEVER */
    Step *overwritten_by;
    bool read_back;  /* by its producer */
    bool ambiguous;  /* its order against some read or write is not known: never call it unused */
    bool crowded;    /* so many steps raced for it that `uses` may lack some; it is ambiguous */
    GPtrArray *uses; /* by other steps, by time */
};

/* One phase's reads of one version. */
struct Use {
    Version *version;
    Step *reader;
    Phase *phase;
    Region *region;
    int64_t bytes; /* of the region, each element once */
    Time first, last;
    bool ambiguous; /* the reader may have seen other values */
};

struct Dependency {
    Phase *from, *to; /* of different steps */
    int64_t bytes;
    GPtrArray *uses;
};

#endif
