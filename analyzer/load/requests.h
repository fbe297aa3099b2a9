/* Low-level requests are too many to keep, so they are read again for whoever needs them. */
#ifndef DAYU_LOAD_REQUESTS_H
#define DAYU_LOAD_REQUESTS_H

#include "model/workflow.h"

bool plausible_request(const struct trace_request *row);

typedef void RequestVisitor(const Request *request, void *context);

/* Visits every request, plain ones too: process by process, each in recorded order. */
void load_requests(const Workflow *workflow, RequestVisitor *visit, void *context);

/* The same on all cores and in no fixed order. `visit` runs in one thread at a time. */
void load_requests_unordered(const Workflow *workflow, RequestVisitor *visit, void *context);

#endif
