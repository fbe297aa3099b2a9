/* Who did what to which data in one run: the result of ingest/. The workflow owns every entity and
 * string in it. Once it is built, each list is in an order that depends on the trace alone, and
 * `index` is an entity's place in it. A list inside an entity is NULL while it is empty; FOR_EACH
 * and list_length() allow that.
 */
#ifndef DAYU_MODEL_WORKFLOW_H
#define DAYU_MODEL_WORKFLOW_H

#include "model/access.h"
#include "model/coverage.h"
#include "model/step.h"

typedef struct {
    const char *path, *cause;
} Skipped;

/* A Zarr metadata file's text at some time. */
typedef struct {
    const char *path, *text;
    File *file; /* NULL if no traced file had the path then */
    Time time;
    bool continues; /* a long text comes in pieces, and this is not the first */
} Document;

struct Workflow {
    GPtrArray *processes, *tasks, *stages, *steps; /* by start */
    GPtrArray *files, *datasets;                   /* by creation */
    GPtrArray *accesses;                           /* by step, then dataset */
    /* Datasets of the kind DATASET_ATTRIBUTES. They and their accesses are in no other list. */
    GPtrArray *attribute_sets;
    guint access_count, opening_count; /* of all of them, for facts that are kept in arrays */
    GArray *threads, *contents, *documents;
    Sites *sites;
    GArray *missing_reads; /* MissingRead, by time */

    GArray *skipped;     /* Skipped: trace files that could not be read */
    GPtrArray *warnings; /* strings: tracer faults, and whatever else the user should hear first */
    GPtrArray *untraced; /* commands, in quotes, that ran without the tracer; NULL: none */
    bool complete;       /* nothing skipped, lost or untraced, and every process finished */
    bool plain_files;    /* every process had its plain-file I/O traced */
    bool lossy;          /* some process lost operations */
    bool condensed;      /* some calls are known only in sum; see load/condense.h */
    const char *root;    /* the folder that reports name files from, with its last slash; or "" */
    guint clocks;
    guint runs; /* of the workflow, that were analyzed as one */
    Time skew;  /* how far two clocks may be apart, where file stamps do not settle it */
    Time duration;
    int64_t wall; /* of time 0, in nanoseconds since 1970 */

    struct WorkflowStore *store;
    GPtrArray *recordings; /* load/'s, as `processes`: for another pass over the requests */
};

Workflow *workflow_new(void);
void workflow_free(Workflow *workflow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workflow, workflow_free)

/* A copy of `text`, which may be NULL, that lives as long as the workflow. Equal texts that were
 * interned share one copy. */
const char *workflow_keep(const Workflow *workflow, const char *text);
const char *workflow_intern(const Workflow *workflow, const char *text);

/* Has `release` called on `thing` when the workflow is freed, and returns `thing`. */
void *workflow_own(Workflow *workflow, void *thing, GDestroyNotify release);

void workflow_warn(Workflow *workflow, const char *format, ...) G_GNUC_PRINTF(2, 3);

File *workflow_add_file(Workflow *workflow, const char *path, const Format *format, Time created);
Dataset *workflow_add_dataset(Workflow *workflow, File *file, DatasetKind kind, const char *name,
                              Time created);

/* Copies `rank` lengths. `chunks` may be NULL, which leaves them as they are. */
void dataset_set_shape(Dataset *dataset, int rank, const int64_t *shape, const int64_t *chunks);

/* Makes a dataset that has a token known to workflow_dataset_at(). */
void workflow_index_token(Workflow *workflow, Dataset *dataset);

/* The file that had `path` at `time`, seen from `process`; NULL if none was traced. */
File *workflow_file_at(const Workflow *workflow, const char *path, const Process *process,
                       Time time);

/* From `since`, `path` on `host` (NULL: on all) leads to `file`, which may be NULL. */
void workflow_index_path(Workflow *workflow, const char *host, const char *path, File *file,
                         Time since);

/* The dataset that held `token`, or had `name`, at `time`; NULL if none was traced. */
Dataset *workflow_dataset_at(const Workflow *workflow, const File *file, int64_t token, Time time);
Dataset *workflow_dataset_named(const Workflow *workflow, const File *file, const char *name,
                                Time time);
void workflow_index_name(Workflow *workflow, Dataset *dataset, const char *name, Time since);

/* The first finds or makes the access; the second only finds it. */
Access *workflow_access(Workflow *workflow, Step *step, Dataset *dataset);
Access *workflow_find_access(const Workflow *workflow, const Step *step, const Dataset *dataset);

static inline Thread *workflow_thread(const Workflow *workflow, guint thread)
{
    return &g_array_index(workflow->threads, Thread, thread);
}

/* Those that are not incidental. */
static inline guint workflow_count_working_steps(const Workflow *workflow)
{
    guint count = 0;
    FOR_EACH (Step, step, workflow->steps)
        count += !step->incidental;
    return count;
}

/* For when no file, dataset or operation is added any more: sorts the lists,
 * numbers the entities and finds the folder that the files share. */
void workflow_settle(Workflow *workflow);

#endif
