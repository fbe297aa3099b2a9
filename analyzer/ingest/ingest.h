/* From the processes' rows to one workflow: who did what to which data, on one clock. */
#ifndef DAYU_INGEST_INGEST_H
#define DAYU_INGEST_INGEST_H

#include "load/recording.h"

/* What was below the folder `from` during the run is now below `to`. Both are absolute, and end in
 * no slash. */
typedef struct {
    const char *from, *to;
} PathMap;

typedef struct {
    const char *run; /* a run's label or number, or "last"; NULL: all */
    Time skew;
    const GArray *path_maps; /* PathMap; NULL: the trace's own place tells */
    int64_t detail;          /* the bytes of trace up to which every call is kept; 0: the default */
} IngestOptions;

/* Uses the recordings up, since a large trace does not fit in memory twice. Fails if they hold no
 * such run. */
Workflow *ingest(Recordings *recordings, const IngestOptions *options, GError **error);

#endif
