/* One process's rows, checked but not yet related to any other's. ingest/ makes entities of them.
 */
#ifndef DAYU_LOAD_RECORDING_H
#define DAYU_LOAD_RECORDING_H

#include "load/condense.h"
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

/* Is read like a GArray, but has no room to grow, which adds up over many processes. */
typedef struct {
    char *data;
    guint len;
} FixedRows;

typedef struct {
    struct trace_process row;
    const char *source;
    int64_t last_time;
    Allowance allowance;    /* of its source */
    GStringChunk **strings; /* a counted box, shared with the other processes of its source */
    /* Rows with ids sit at id - 1, and a gap has id 0. References are not checked. */
    GArray *tasks, *files, *codes, *frames;
    FixedRows *datasets;
    GArray *mappings, *attributes, *events, *batches, *contents;
    GArray *requests; /* NULL unless they are few: others are read again when they are needed */

    /* What ingest/ made of them, by id - 1. */
    Process *process;
    GPtrArray *step_of, *opening_of, *dataset_of, *site_of;
    GPtrArray *handovers; /* of the tasks that were cut into steps */
    GHashTable *thread_of;
} Recording;

typedef struct {
    GPtrArray *list;       /* Recording, each process once */
    GArray *skipped;       /* Skipped: the files that could not be read */
    GStringChunk *strings; /* of those, and of Recording.source */
} Recordings;

/* Reads all rows but long lists of requests, and condenses a trace of more than `detail` bytes.
 * Fails if no file can be read. */
Recordings *load_recordings(char *const *traces, int count, int64_t detail, GError **error);

/* The same, but keeps only each process's own row. */
Recordings *load_processes(char *const *traces, int count, GError **error);

void recordings_skip(Recordings *recordings, const char *path, const char *cause);
void recordings_free(Recordings *recordings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recordings, recordings_free)

/* What a recording keeps beside its process's row. */
typedef enum { KEEP_NOTHING, KEEP_ALL_BUT_REQUESTS, KEEP_FEW_REQUESTS_TOO } Keeping;

/* Reads one file into a list of recordings, or gives the cause of its failure, if asked. */
GPtrArray *recordings_read(const char *path, Allowance allowance, Keeping keeping, char **cause);

void recording_free(Recording *recording);
void recording_release_strings(GStringChunk **strings);

/* Frees the rows that a later pass over the requests does not need. */
void recording_shed_rows(Recording *recording);

static inline bool recording_stands_for_skipped(const Recording *recording)
{
    return g_str_equal(recording->row.uid, TRACE_SKIPPED_UID);
}

bool plausible_request(const struct trace_request *row);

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
