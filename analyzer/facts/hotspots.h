/* The datasets and files that cost the most time, whether or not a rule knows why. */
#ifndef DAYU_FACTS_HOTSPOTS_H
#define DAYU_FACTS_HOTSPOTS_H

#include "facts/spent.h"

typedef enum { HOTSPOT_READ = TRACE_READ, HOTSPOT_WRITE = TRACE_WRITE, HOTSPOT_OPEN } HotspotOp;

/* One operation on a dataset or file, and on those whose names differ from it only in numbers. */
typedef struct {
    File *file;       /* the costliest of them */
    Dataset *dataset; /* likewise; NULL for HOTSPOT_OPEN */
    HotspotOp op;
    guint files;
    char *paths, *names; /* that cover its files, and its datasets if it has any */
    int64_t calls, bytes;
    int64_t attributes, flushes; /* calls, for HOTSPOT_OPEN */
    const char *memory_type;     /* NULL unless HDF5 converted the values */
    Spent spent;                 /* summed over processes */
    Work cause;                  /* the largest part */
    double share;                /* of the run's length */
    GPtrArray *sites;            /* Site: the costliest first, and each line once */
} Hotspot;

typedef struct {
    GPtrArray *costliest; /* Hotspot: a score or so, in order */
    Spent all;            /* of the whole run, summed over processes */
} Hotspots;

const Hotspots *facts_hotspots(const Facts *facts);

const char *hotspot_op_name(HotspotOp op);

#endif
