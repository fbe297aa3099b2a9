/* What the rows say of MPI and of Lustre. */
#ifndef DAYU_INGEST_PARALLEL_H
#define DAYU_INGEST_PARALLEL_H

#include "model/workflow.h"

/* Gives processes and openings their numbers of ranks, and files their stripes. */
void parallel_describe(Workflow *workflow);

/* Keeps the writes of data that reached a striped file, and samples ranks' reads of metadata. */
void parallel_note_request(const Request *request);

#endif
