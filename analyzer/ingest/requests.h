/* Low-level requests may be too many to keep, so they are read again for whoever needs them. */
#ifndef DAYU_INGEST_REQUESTS_H
#define DAYU_INGEST_REQUESTS_H

#include "model/workflow.h"

typedef void RequestVisitor(const Request *request, void *context);

/* Visits every request, plain ones too: process by process, each in recorded order. */
void requests_visit(const Workflow *workflow, RequestVisitor *visit, void *context);

/* The same on all cores and in no fixed order. `visit` runs in one thread at a time. */
void requests_visit_unordered(const Workflow *workflow, RequestVisitor *visit, void *context);

/* Those two leave out the system calls beneath MPI-IO, whose bytes would count twice. These do
 * not. The second is unordered, and calls `end` after each process, in the thread that read it. */
void requests_visit_all_levels(const Workflow *workflow, RequestVisitor *visit, void *context);
void requests_visit_by_process(const Workflow *workflow, RequestVisitor *visit, void (*end)(void),
                               void *context);

#endif
