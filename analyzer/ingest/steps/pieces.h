/* Sorts a program's visits into the pieces that become its steps. */
#ifndef DAYU_INGEST_STEPS_PIECES_H
#define DAYU_INGEST_STEPS_PIECES_H

#include "ingest/steps/calls.h"
#include "ingest/steps/visits.h"

/* One call of a job, or a stretch of flat code. */
typedef struct Piece {
    const Call *job;    /* NULL: flat code */
    const Visit *first; /* only while the visits last */
    Call *common;       /* around all its visits */
    bool reads, writes, in_flow;
    struct Piece *previous, *next; /* in the process that began it */
    struct Piece *flat_sequel;     /* the flat code that follows it, in any process */
    struct Piece *absorbed_by;
    Step *step;
    Time inputs_ready; /* when the last piece that it reads from had ended */
} Piece;

/* Sets each visit's piece, and returns the pieces by their start. Those that were absorbed are
 * among them, and have no visits. */
GPtrArray *pieces_find(const Program *program, GArray *visits, Calls *calls);

#endif
