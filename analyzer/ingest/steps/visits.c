#include "ingest/steps/visits.h"

#include "base/search.h"
#include "formats/zarr/metadata.h"

/* What went through one opening of an HDF5 file. */
typedef struct {
    bool did[2]; /* by action */
    const Frame *first, *last;
} Transfers;

static const Frame *frame_of(const Site *site)
{
    return site ? site->frame : NULL;
}

int32_t batch_file(const Recording *recording, const Batch *batch)
{
    bool is_known = batch->dataset >= 1 && (guint)batch->dataset <= recording->datasets->len;
    return is_known
               ? g_array_index(recording->datasets, struct trace_dataset, batch->dataset - 1).file
               : 0;
}

static Transfers *list_transfers(const Recording *recording)
{
    Transfers *by_file = g_new0(Transfers, recording->files->len + 1);
    FOR_EACH_VALUE (Batch, batch, recording->batches) {
        int32_t file = batch_file(recording, batch);
        if (!recording_opening(recording, file))
            continue;
        Transfers *transfers = &by_file[file];
        FOR_EACH_VALUE (Operation, operation, batch->operations) {
            transfers->did[operation->action != TRACE_READ] = true;
            transfers->last = frame_of(recording_site(recording, (int32_t)operation->site, NULL));
            if (!transfers->first)
                transfers->first = transfers->last;
        }
    }
    return by_file;
}

static const Frame *at_depth(const Frame *frame, int depth)
{
    while (frame && frame->depth > depth)
        frame = frame->caller;
    return frame && frame->depth == depth ? frame : NULL;
}

/* In `with File(path) as f: simulate(f)`, the work is simulate's. */
static const Frame *frame_of_work(const Frame *opened, const Transfers *transfers)
{
    const Frame *first = opened ? at_depth(transfers->first, opened->depth + 1) : NULL;
    const Frame *last = opened ? at_depth(transfers->last, opened->depth + 1) : NULL;
    bool handed_on = first && last && first->caller == last->caller &&
                     first->function == last->function && first->caller->caller == opened->caller &&
                     first->caller->function == opened->function;
    return handed_on ? first : opened;
}

static void add_visits(GArray *visits, const Share *share)
{
    g_autofree Transfers *by_file = list_transfers(share->recording);
    FOR_EACH_VALUE (struct trace_file, row, share->recording->files) {
        Opening *opening = recording_opening(share->recording, row->id);
        if (!opening || row->task != share->row->id ||
            opening->mode & (TRACE_MODE_INHERITED | TRACE_MODE_MEMORY))
            continue;
        /* A manager that keeps its state in files does no jobs with them. */
        if (opening->site && opening->site->by_runtime)
            continue;
        const Transfers *transfers = &by_file[row->id];
        bool is_plain = opening->layer == TRACE_LAYER_PLAIN;
        bool may_write = opening->mode & TRACE_MODE_WRITE;
        Visit visit = {
            .time = opening->opened,
            .opening = opening,
            .share = share,
            .frame = frame_of_work(frame_of(opening->site), transfers),
            .is_lent = opening->site != recording_site(share->recording, row->stack, NULL),
            .reads = !may_write || transfers->did[TRACE_READ],
            .writes = opening->mode & TRACE_MODE_FRESH ||
                      (is_plain ? may_write : transfers->did[TRACE_WRITE]),
        };
        g_array_append_val(visits, visit);
    }
}

static int compare_visits(const void *first, const void *second)
{
    return COMPARE(((const Visit *)first)->time, ((const Visit *)second)->time);
}

/* An inode outlasts a renaming, but may be used again for another file. */
static bool finds_what_was_left(const Opening *writer, const Opening *reader)
{
    bool same = (writer->birth && writer->birth == reader->birth) || writer->path == reader->path ||
                stamp_equal(writer->after, reader->before);
    return same && writer->closed <= reader->opened && reader->before.size > 0;
}

/* A line that reads what it wrote itself is a library filling a file in parts, and so is a tool.
 * A user's program without debug information may be at any line. */
static bool at_one_line(const Visit *writer, const Visit *reader)
{
    if (!reader->frame || reader->frame != writer->frame)
        return false;
    Library library = reader->opening->site->library;
    return reader->frame->line || library < LIBRARY_HDF5_C || library > LIBRARY_NETCDF_FORTRAN;
}

/* A driver may hand its data to a program that it runs, and go on with what that one wrote. */
static void follow_detour(Visit *reader, const Outputs *outputs, const GPtrArray *writings)
{
    const Opening *opening = reader->opening, *output = outputs_before(outputs, opening);
    if (!output || output->step == opening->step || output->step->task != opening->step->task ||
        output->process->ended > opening->opened || !finds_what_was_left(output, opening))
        return;
    guint earlier = list_count_at_most(writings, offsetof(Visit, time), output->process->began);
    if (!earlier)
        return;
    reader->source = writings->pdata[earlier - 1];
    reader->waited_until = output->process->ended;
}

static bool find_sources(GArray *visits, const Outputs *outputs)
{
    g_autoptr(GPtrArray) writings = g_ptr_array_new();
    g_autoptr(GHashTable) writers = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool found = false;
    FOR_EACH_VALUE (Visit, visit, visits) {
        Opening *opening = visit->opening;
        Visit *writer = g_hash_table_lookup(writers, &opening->inode);
        if (visit->reads && !(opening->mode & TRACE_MODE_FRESH) &&
            !zarr_is_metadata_name(last_component(opening->path))) {
            if (writer && !at_one_line(writer, visit) &&
                finds_what_was_left(writer->opening, opening))
                visit->source = writer;
            follow_detour(visit, outputs, writings);
            found |= visit->source != NULL;
        }
        if (visit->writes) {
            g_hash_table_replace(writers, &opening->inode, visit);
            g_ptr_array_add(writings, visit);
        }
    }
    return found;
}

/* A writing of some path, or a reading that has a source. */
typedef struct {
    Time time;
    const char *path;
    const Frame *frame;
    Visit *reader; /* NULL for a writing */
} Touch;

static int latest_first(const void *first, const void *second)
{
    return COMPARE(((const Touch *)second)->time, ((const Touch *)first)->time);
}

/* Libraries read a file in order to write it: netCDF before it replaces one, Zarr to complete a
 * chunk. Without sites, any file that is written again is taken for such. */
static bool drop_reads_for_rewriting(const Program *program, GArray *visits)
{
    g_autoptr(GArray) touches = g_array_new(FALSE, FALSE, sizeof(Touch));
    FOR_EACH_VALUE (Visit, visit, visits) {
        const Opening *opening = visit->opening;
        Touch touch = {opening->opened, opening->path, visit->frame, visit->writes ? NULL : visit};
        if (visit->writes || visit->source)
            g_array_append_val(touches, touch);
    }
    FOR_EACH_VALUE (Share, share, program->shares) {
        FOR_EACH_VALUE (struct trace_event, row, share->recording->events) {
            Touch touch = {recording_time(share->recording, row->time), row->text,
                           frame_of(recording_site(share->recording, row->stack, NULL)), NULL};
            if (row->kind == TRACE_EVENT_FILE_RENAME)
                g_array_append_val(touches, touch);
        }
    }
    g_array_sort(touches, latest_first);
    g_autoptr(GHashTable) next_writing = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_VALUE (Touch, touch, touches) {
        const Touch *next = g_hash_table_lookup(next_writing, touch->path);
        if (!touch->reader)
            g_hash_table_insert(next_writing, (char *)touch->path, touch);
        else if (next && (!next->frame || !touch->frame || next->frame == touch->frame))
            touch->reader->source = NULL;
    }
    FOR_EACH_VALUE (Visit, visit, visits)
        if (visit->source)
            return true;
    return false;
}

/* What a worker reads, its client asked for when it came to that line. */
static void find_clients(GArray *visits, const Share *first_share)
{
    g_autoptr(GHashTable) by_site = g_hash_table_new(NULL, NULL);
    const Site *latest = NULL;
    FOR_EACH_VALUE (Visit, visit, visits) {
        const Site *site = visit->opening->site;
        if (visit->share == first_share && site != latest)
            g_hash_table_insert(by_site, (Site *)(latest = site), visit);
        Visit *client = visit->client = visit->is_lent ? g_hash_table_lookup(by_site, site) : NULL;
        if (client && !client->writes && !client->source && visit->source &&
            visit->source->time < client->time)
            client->source = visit->source;
    }
}

/* Code often opens its output first, and its inputs within that. */
static void find_early_outputs(GArray *visits)
{
    enum { MOST_OPENINGS_BETWEEN = 16 };
    FOR_EACH_VALUE (Visit, reader, visits) {
        for (guint back = 1; reader->source && back <= MIN(reader_index, MOST_OPENINGS_BETWEEN);
             back++) {
            Visit *output = reader - back;
            if (output->time < MAX(reader->source->opening->closed, reader->waited_until))
                break;
            if (output->writes && !output->awaits && output->share == reader->share &&
                output->opening->closed > reader->time)
                output->awaits = reader->source;
        }
    }
}

GArray *visits_list(const Program *program, const Outputs *outputs)
{
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    FOR_EACH_VALUE (Share, share, program->shares)
        add_visits(visits, share);
    g_array_sort(visits, compare_visits);
    if (!find_sources(visits, outputs) || !drop_reads_for_rewriting(program, visits))
        return NULL;
    find_clients(visits, &g_array_index(program->shares, Share, 0));
    find_early_outputs(visits);
    return g_steal_pointer(&visits);
}
