/* How values pass between tasks. */
#ifndef DAYU_MODEL_VERSION_H
#define DAYU_MODEL_VERSION_H

#include "model/base.h"

/* A task or, where tasks feed each other, a stretch of one. Dependencies between phases, and the
 * steps from each phase to its task's next, form no cycle. */
struct Phase {
    guint index;
    Task *task;
    guint number; /* from 0 */
    guint level;  /* greater than that of every phase that it follows or depends on */
    Time began, ended;
};

/* One task's writes to a dataset, up to the moment when another task used them. */
struct Version {
    guint index;
    Dataset *dataset;
    Task *producer; /* NULL: an input, the values that were read and that nobody traced wrote */
    Phase *phase;   /* NULL for an input */
    guint number;   /* within the dataset, from 1; 0 for an input */
    Region *region;
    int64_t bytes;    /* of the region, each element once */
    double seconds;   /* spent writing it */
    Time first, last; /* of its writes */
    Time overwritten; /* by when writes or shrinking had taken its last element; else TIME_NEVER */
    Task *overwritten_by;
    bool read_back;  /* by its producer */
    bool ambiguous;  /* its order against some read or write is not known: never call it unused */
    GPtrArray *uses; /* by other tasks, by time */
    Copy *copy;      /* NULL unless it holds other versions unchanged */
};

/* One phase's reads of one version. */
struct Use {
    Version *version;
    Task *reader;
    Phase *phase;
    Region *region;
    int64_t bytes; /* of the region, each element once */
    Time first, last;
    bool ambiguous; /* the reader may have seen other values */
};

struct Dependency {
    Phase *from, *to; /* of different tasks */
    int64_t bytes;
    GPtrArray *uses;
};

#endif
