/* What follows from one process having started another. */
#ifndef DAYU_INGEST_STEPS_KIN_H
#define DAYU_INGEST_STEPS_KIN_H

#include "ingest/passes.h"

/* The row of the program that the process runs; NULL in format 1. */
const struct trace_task *own_task_row(const Recording *recording);

/* For the process `pid` on `neighbour`'s machine; the same before and after an exec. Free it. */
char *process_key(const Process *neighbour, int pid);

/* What a forked shell did before its exec, such as opening `> log`, it did for the program. Maps
 * its recording to that program's. */
GHashTable *kin_find_preludes(const GPtrArray *recordings);

/* The user never typed the `cp` that NCO runs, or tar's `gzip`. Maps the recording of each to that
 * of its tool. */
GHashTable *kin_find_helpers(const GPtrArray *recordings);

/* Makes all of a helper's calls its tool's. */
void kin_adopt_sites(Recording *helper, const Recording *tool);

GHashTable *kin_list_children(const GPtrArray *recordings);

/* The tracer estimates when a program started, and errs early where a shell became its last
 * command. That was after the shell's earlier commands had ended. */
Time kin_start(GHashTable *children, const Recording *recording, Time estimate);

#endif
