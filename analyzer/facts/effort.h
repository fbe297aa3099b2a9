/* How much work an access's reads or writes made for the library. */
#ifndef DAYU_FACTS_EFFORT_H
#define DAYU_FACTS_EFFORT_H

#include "model/workflow.h"

/* The parts of an operation's selection, if it lists several; else 0. */
int64_t operation_pieces(const Operation *operation);

/* The stretches of neighbouring elements in all its calls, if it selects with steps; else 0. */
double operation_steps(const Operation *operation, const Dataset *dataset);

/* TRACE_WRITE if it wrote or resized, else TRACE_READ. */
int access_main_action(const Access *access);

/* How often its step opened its file. */
int64_t access_file_openings(const Access *access);

/* How often Zarr fetched a chunk of the step's own, only to write a part of it. */
int64_t access_refetches(const Access *access);

/* The requests for values that are charged to this action. A write fetches chunks to change them.
 */
Tally access_requests(const Access *access, int action, int direction);

/* What the dataset's filters would typically take for all the chunks that they worked on. */
double access_typical_filtering(const Access *access, int action);

#endif
