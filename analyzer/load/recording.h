/* One process's rows, checked but not yet related to any other's. flow/ makes entities of them. */
#ifndef DAYU_LOAD_RECORDING_H
#define DAYU_LOAD_RECORDING_H

#include "model/workflow.h"

/* What one step did through one dataset row. Times, threads and contents are the process's own. */
typedef struct {
    int32_t dataset, task;
    GArray *operations;
} Batch;

typedef struct {
    Content content;
    int32_t source; /* a dataset row */
} RecordedContent;

typedef struct {
    struct trace_process row;
    const char *source;
    int64_t last_time;
    GStringChunk *strings;
    /* Rows with ids sit at id - 1, and a gap has id 0. References are not checked. */
    GArray *tasks, *files, *datasets;
    GArray *mappings, *attributes, *events, *batches, *contents;

    /* What flow/ made of them, by id - 1. */
    Process *process;
    GPtrArray *step_of, *opening_of, *dataset_of;
    GHashTable *thread_of;
} Recording;

struct Trace {
    GPtrArray *recordings; /* flow/ sorts them by start, and drops those of other runs */
};

/* Reads all rows but the requests into workflow->trace. Files that cannot be read go to
 * workflow->skipped; fails if that leaves nothing. */
bool load_recordings(Workflow *workflow, char *const *traces, int count, GError **error);

/* The same, but keeps only each process's own row. */
bool load_processes(Workflow *workflow, char *const *traces, int count, GError **error);

/* Reads one file into a list of recordings, or gives the cause of its failure. */
GPtrArray *recordings_read(const char *path, char **cause);

void recording_free(Recording *recording);

/* Frees the rows that a later pass over the requests does not need. */
void recording_shed_rows(Recording *recording);

/* These give NULL for an id that has no row. */
Step *recording_step(const Recording *recording, int32_t id);
Opening *recording_opening(const Recording *recording, int32_t id);
Dataset *recording_dataset(const Recording *recording, int32_t id);

/* The place in workflow->threads of one of the process's threads. */
guint recording_thread(Workflow *workflow, Recording *recording, int32_t number);

static inline Time recording_time(const Recording *recording, int64_t time)
{
    return recording->process->origin + time;
}

/* Bounds that no real trace reaches. They keep sums of a damaged one from overflowing. */
static inline bool plausible_time(int64_t time)
{
    return time > -((int64_t)1 << 56) && time < (int64_t)1 << 56;
}

static inline bool plausible_amount(int64_t amount)
{
    return amount >= 0 && amount < (int64_t)1 << 56;
}

#endif
