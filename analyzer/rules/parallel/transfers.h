/* What independent-io and collective-fallback share: transfers that MPI-IO could have joined. */
#ifndef DAYU_RULES_PARALLEL_TRANSFERS_H
#define DAYU_RULES_PARALLEL_TRANSFERS_H

#include "facts/ranks.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* The requests that the division's calls handed to MPI-IO. */
int64_t transfers_requests(const Division *division);

/* A finding about those calls, with its evidence. It saves time only if they interleave. */
Finding *transfers_add_finding(Inquiry *inquiry, const Division *division);

/* Each rank's share as Python's slices, "[rank:8000:4, :]", or "[mine]" if no formula fits. The
 * caller frees it. */
char *transfers_slices(const Division *division);

#endif
