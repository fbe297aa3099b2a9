/* Follows reads and writes through virtual datasets to their sources. */
#ifndef DAYU_INGEST_VIRTUAL_VIRTUAL_H
#define DAYU_INGEST_VIRTUAL_VIRTUAL_H

#include "model/workflow.h"

typedef struct Virtuals Virtuals;

/* Adds the definitions, the operations on the sources and workflow->missing_reads. Call it once the
 * operations are attached, and before the requests are counted. */
Virtuals *virtuals_follow(Workflow *workflow);

/* Once they are counted: where a mapping was not known, the requests tell what was touched. Frees
 * its argument. */
void virtuals_finish(Virtuals *virtuals);

#endif
