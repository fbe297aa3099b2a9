/* Which step of a program that was cut a row belongs to. A file may stay open from one step into
 * the next, so its opener alone does not tell. */
#ifndef DAYU_INGEST_STEPS_HANDOVER_H
#define DAYU_INGEST_STEPS_HANDOVER_H

#include "ingest/steps/pieces.h"

/* From this time on, the process's openings were this piece's. */
typedef struct {
    Time from;
    Piece *piece;
} Turn;

typedef struct {
    Calls *calls;
    GArray *turns;      /* Turn, by time; at least one */
    GHashTable *pieces; /* by Step */
    GHashTable *ids;    /* likewise: the id that stands for it in the recording's rows */
} Handover;

/* Gives each opening and each loaded row of the program to its step, which then lasts as long. */
void handovers_make(Workflow *workflow, const Program *program, const GArray *visits, Calls *calls);

const Handover *handover_of(const Share *share);

#endif
