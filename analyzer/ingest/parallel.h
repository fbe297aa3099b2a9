/* What the rows say of MPI and of Lustre. */
#ifndef DAYU_INGEST_PARALLEL_H
#define DAYU_INGEST_PARALLEL_H

#include "model/workflow.h"

/* Gives processes and openings their numbers of ranks, and files their stripes. */
void parallel_describe(Workflow *workflow);

/* Keeps a request if it is a write of data that reached a striped file. */
void parallel_keep_write(const Request *request);

#endif
