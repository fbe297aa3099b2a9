/* A program's openings in order, and which of them read what an earlier one wrote. It is told from
 * the rows, since the identity of files is worked out later, and with the steps. */
#ifndef DAYU_INGEST_STEPS_VISITS_H
#define DAYU_INGEST_STEPS_VISITS_H

#include "ingest/steps/outputs.h"
#include "ingest/steps/programs.h"

typedef struct Visit {
    Time time;
    Opening *opening;
    const Share *share;
    const Frame *frame; /* NULL: unknown */
    bool reads, writes;
    bool is_lent;         /* its frame is another process's */
    struct Visit *source; /* the visit that wrote and closed what this one reads; or NULL */
    struct Visit *awaits; /* the source of one that reads while this one is open for writing */
    struct Visit
        *client; /* for a worker that runs none of the user's code: the visit that it serves */
    Time waited_until;   /* for another program, through which the data came from `source` */
    struct Piece *piece; /* see pieces.h */
} Visit;

/* Visit, by time; NULL if none has a source. */
GArray *visits_list(const Program *program, const Outputs *outputs);

/* The file row through which a batch went; 0 if it is unknown. */
int32_t batch_file(const Recording *recording, const Batch *batch);

#endif
