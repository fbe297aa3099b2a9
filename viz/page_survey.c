/* Goes through all requests, to learn what was done to each byte of each file. */
#include "viz/page.h"

#include "ingest/requests.h"
#include "model/extent.h"

typedef struct {
    const Workflow *workflow;
    Eras *eras;
    GHashTable *blind; /* Access: its step wrote the dataset, and never read what it had written */
    Stretches *stretches;
} Surveyor;

static GHashTable *find_blind_writers(const Lineage *lineage)
{
    GHashTable *blind = g_hash_table_new(NULL, NULL);
    for (int read_back = 0; read_back <= 1; read_back++) {
        FOR_EACH (Version, version, lineage->versions) {
            if (!version->producer || version->read_back != read_back)
                continue;
            Access *access =
                workflow_find_access(lineage->workflow, version->producer, version->dataset);
            if (read_back)
                g_hash_table_remove(blind, access);
            else if (access)
                g_hash_table_add(blind, access);
        }
    }
    return blind;
}

/* Such a step reads the values that it replaces, or HDF5 does, to fill up a block. */
static bool reads_before_writing(const Surveyor *surveyor, const Request *run, const File *file)
{
    const Dataset *dataset = run->dataset;
    if (!dataset && !file->format->has_datasets && file->datasets)
        dataset = file->datasets->pdata[0];
    return dataset && run->kind == TRACE_RAW &&
           g_hash_table_contains(surveyor->blind,
                                 workflow_find_access(surveyor->workflow, run->step, dataset));
}

/* Each era has two moments: one for reads that are known to precede its writes, one for the rest.
 */
static guint moment_of(const Surveyor *surveyor, const Request *run)
{
    const File *file = file_whole(run->opening->file);
    guint era = era_at(surveyor->eras, file, run->began);
    if (run->action == TRACE_WRITE)
        return 2 * era + 2;
    if (era && reads_before_writing(surveyor, run, file))
        return 2 * era + 1;
    return 2 * era_at(surveyor->eras, file, run->ended) + 2;
}

static void survey_run(const Request *run, void *context)
{
    const Surveyor *surveyor = context;
    if (run->offset < 0 || run->size <= 0 || run->opening->sniffing)
        return;
    Stretch stretch = {.owner = run->kind == TRACE_METADATA ? OWNER_METADATA : OWNER_OTHER};
    if (run->kind == TRACE_RAW && run->dataset && run->dataset->name)
        stretch.owner = OWNER_FIRST_DATASET + run->dataset->index;
    *(run->action == TRACE_WRITE ? &stretch.written : &stretch.read[0]) = moment_of(surveyor, run);

    Stretches *set = &surveyor->stretches[run->opening->file->index];
    bool gapless = run->stride == run->size;
    int64_t count = gapless ? 1 : MIN(run->count, run->stride ? MAX_REQUESTS_IN_RUN : 2);
    for (int64_t k = 0; k < count; k++) {
        stretch.start = run->offset + k * run->stride;
        stretch.end = stretch.start + run->size * (gapless ? run->count : 1);
        if (stretch.start >= 0 && stretch.end > stretch.start)
            stretches_add(set, &stretch);
    }
}

Stretches *page_survey(const Lineage *lineage)
{
    const Workflow *workflow = lineage->workflow;
    g_autoptr(GHashTable) blind = find_blind_writers(lineage);
    Surveyor surveyor = {workflow, eras_of_uses(lineage), blind,
                         g_new0(Stretches, list_length(workflow->files))};
    requests_visit_unordered(workflow, survey_run, &surveyor);
    FOR_EACH (File, file, workflow->files)
        stretches_finish(&surveyor.stretches[file->index]);
    eras_free(surveyor.eras);
    return surveyor.stretches;
}

void page_survey_free(const Workflow *workflow, Stretches *survey)
{
    FOR_EACH (File, file, workflow->files)
        g_clear_pointer(&survey[file->index].stretches, g_array_unref);
    g_free(survey);
}
