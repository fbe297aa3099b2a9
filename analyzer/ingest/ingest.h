/* From the processes' rows to one workflow: who did what to which data, on one clock. */
#ifndef DAYU_INGEST_INGEST_H
#define DAYU_INGEST_INGEST_H

#include "load/recording.h"

typedef struct {
    const char *run; /* a run's label or number, or "last"; NULL: all */
    Time skew;
    int64_t detail; /* the bytes of trace up to which every call is kept; 0: the default */
} IngestOptions;

/* Uses the recordings up, since a large trace does not fit in memory twice. Fails if they hold no
 * such run. */
Workflow *ingest(Recordings *recordings, const IngestOptions *options, GError **error);

#endif
