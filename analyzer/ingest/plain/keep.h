/* Keeps the requests of plain openings, which become operations once it is known what their files
 * are. Those of a large trace are condensed on the way. */
#ifndef DAYU_INGEST_PLAIN_KEEP_H
#define DAYU_INGEST_PLAIN_KEEP_H

#include "model/workflow.h"

/* A thread brings the requests of one process after the other, and ends each process. */
void plain_keep_request(Workflow *workflow, const Request *request);
void plain_end_process(void);

#endif
