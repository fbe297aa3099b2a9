#include "ingest/parallel.h"

#include "ingest/resolve.h"

static void describe_opening(Workflow *workflow, Opening *opening, const struct trace_file *row)
{
    opening->ranks = MAX(row->ranks, 0);
    opening->mpi = (unsigned)row->mpi;
    if (row->stripes < 1 || row->stripe_size < 1 || !plausible_amount(row->stripe_size))
        return;
    File *file = opening->file;
    file->stripes = row->stripes;
    file->stripe_size = row->stripe_size;
    if (!file->striped_writes) {
        file->striped_writes = g_array_new(FALSE, FALSE, sizeof(Request));
        workflow_own(workflow, file->striped_writes, (GDestroyNotify)g_array_unref);
    }
}

/* With deferred opening, a rank opens the file late or never, and others make its system calls. */
static void share_witness(const File *file)
{
    unsigned physical = 0;
    FOR_EACH (Opening, opening, file->openings)
        physical |= opening->mpi & TRACE_MPI_PHYSICAL;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->ranks > 1 && opening->process->plain_files)
            opening->mpi |= physical;
}

void parallel_describe(Workflow *workflow)
{
    FOR_EACH (Recording, recording, workflow->recordings) {
        recording->process->ranks = MAX(recording->row.ranks, 0);
        FOR_EACH_VALUE (struct trace_file, row, recording->files) {
            Opening *opening = recording_opening(recording, row->id);
            if (opening)
                describe_opening(workflow, opening, row);
        }
    }
    FOR_EACH (File, file, workflow->files)
        share_witness(file);
}

static void keep_striped_write(const Request *request)
{
    File *file = request->opening->file;
    if (!file->stripes || request->action != TRACE_WRITE || request->kind != TRACE_RAW ||
        request->offset < 0 || request_is_regrouped(request))
        return;
    g_array_append_vals(file->striped_writes, request, 1);
}

static void sample_metadata_read(const Request *request)
{
    Opening *opening = request->opening;
    if (opening->process->rank < 0 || request->action != TRACE_READ ||
        request->kind != TRACE_METADATA || request->offset < 0 || request->beneath)
        return;
    for (int32_t i = 0; i < request->count; i++) {
        uint64_t hash = (uint64_t)(request->offset + i * request->stride) * 0x9e3779b97f4a7c15U;
        guint32 *largest = &opening->metadata_sample[(hash >> 56) % METADATA_SAMPLES];
        *largest = MAX(*largest, (guint32)(hash >> 24));
    }
}

void parallel_note_request(const Request *request)
{
    keep_striped_write(request);
    sample_metadata_read(request);
}
