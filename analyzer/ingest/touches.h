/* A workflow manager that is not traced sets the time of each job's output. Nothing on disk tells
 * that from an edit that keeps the size, so the moment has to. */
#ifndef DAYU_INGEST_TOUCHES_H
#define DAYU_INGEST_TOUCHES_H

#include "model/workflow.h"

/* Remembers which folders Snakemake manages. */
typedef GHashTable Managed;
Managed *managed_new(void);

/* For the stamp that `writer` left, as it is found by the next opening, or on disk. */
Leeway touch_leeway_in_run(Managed *managed, const Workflow *workflow, const Opening *writer);
Leeway touch_leeway_on_disk(Managed *managed, const Workflow *workflow, const Opening *writer);

#endif
