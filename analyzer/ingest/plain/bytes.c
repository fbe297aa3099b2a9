/* A plain file is one dataset of bytes. */
#include "ingest/plain/plain.h"
#include "model/housekeeping.h"

#include <inttypes.h>

static bool is_plain(const File *file)
{
    return !file->format->has_datasets && !file->whole;
}

static Dataset *bytes_of(Workflow *workflow, File *file)
{
    if (file->datasets)
        return g_ptr_array_index(file->datasets, 0);

    Dataset *dataset = workflow_add_dataset(workflow, file, DATASET_BYTES, NULL, file->created);
    dataset->creator = file->creator;
    dataset->type = "u1";
    dataset->element_size = 1;
    dataset->layout = TRACE_LAYOUT_CONTIGUOUS;
    dataset_set_shape(dataset, 1, &(int64_t){MAX(file->stamp.size, 0)}, NULL);
    return dataset;
}

static const char *select_bytes(Workflow *workflow, int64_t offset, int64_t end)
{
    char text[48] = "";
    if (end > offset)
        g_snprintf(text, sizeof text, "%" PRId64 ":%" PRId64, offset, end);
    return workflow_keep(workflow, text);
}

/* A descriptor stays with its inode when someone else truncates the file. */
static File *file_behind(File *file, Time time)
{
    while (file->fate == FATE_REPLACED && file->successor && is_plain(file->successor) &&
           file->successor->inode == file->inode && file->successor->created <= time &&
           file->successor->created > file->created)
        file = file->successor;
    return file;
}

static void add_run(Workflow *workflow, Dataset *dataset, const Request *request,
                    Operation operation)
{
    Extent hull = request_hull(request);
    bool steps_fit = ABS(request->stride) <= INT32_MAX;

    if (steps_fit) {
        operation.advance = (int32_t)request->stride;
        hull.offset = request->offset;
    }
    operation.inexact |= !steps_fit;
    if (!request->condensed)
        operation.selection =
            select_bytes(workflow, hull.offset, steps_fit ? hull.offset + request->size : hull.end);
    plain_add(workflow, request->step, dataset, &operation, operation.bytes);
    dataset->shape[0] = MAX(dataset->shape[0], hull.end);
}

/* A file that its maker removes while still empty serves as memory, and can reach no other step. */
static bool is_nameless_scratch(const File *file, const Request *request)
{
    return file->fate == FATE_REMOVED && file->creator == file->ended_by && !file->datasets &&
           request->ended > file->ended;
}

/* Reads of a mapping leave no trace, so one that its writer discards is not known to be unread. */
static void presume_read_back(Workflow *workflow, Dataset *dataset, const Request *mapping)
{
    Operation read = plain_operation(mapping);
    if (read.action != TRACE_WRITE)
        return;
    read.action = TRACE_READ;
    read.began = read.ended = mapping->ended + 1;
    read.bytes = 0;
    add_run(workflow, dataset, mapping, read);
}

/* `source`: see plain_copy_source(). `shared`: the writes' offsets may take in those of other
 * steps. */
static void add_opening(Workflow *workflow, Opening *opening, const Opening *source, bool shared)
{
    File *file = opening->file;
    Access *noted = NULL;

    RequestQueue queue = plain_take_requests(opening);
    for (const Request *request; (request = plain_next_request(&queue));) {
        if (request->size <= 0)
            continue;
        file = file_behind(file, request->began);
        if (is_nameless_scratch(file, request))
            continue;
        Dataset *dataset = bytes_of(workflow, file);
        Operation operation = plain_operation(request);
        operation.inexact |= shared && request->action == TRACE_WRITE;
        if (source && is_plain(source->file))
            plain_mark_copy(workflow, &operation, bytes_of(workflow, source->file));
        add_run(workflow, dataset, request, operation);
        if (request->basis == TRACE_BASIS_MAPPED && file->ended_by == request->step)
            presume_read_back(workflow, dataset, request);
        if (!noted) {
            noted = workflow_access(workflow, request->step, dataset);
            plain_note_opening(noted, opening);
        }
    }
}

static bool follows_shared_offset(const Opening *opening)
{
    return (opening->mode & (TRACE_MODE_INHERITED | TRACE_MODE_APPEND)) &&
           traffic_of_action(&opening->traffic, TRACE_WRITE).count > 0;
}

/* As in a log. What a stdio stream wrote is told by its position, which the others move too. */
static bool steps_write_at_once(const File *file)
{
    const Opening *longest = NULL;
    FOR_EACH (Opening, opening, file->openings) {
        if (!follows_shared_offset(opening))
            continue;
        if (longest && longest->step != opening->step && longest->closed > opening->opened)
            return true;
        if (!longest || opening->closed > longest->closed)
            longest = opening;
    }
    return false;
}

static void add_resize(Workflow *workflow, Recording *recording, const struct trace_event *row)
{
    Time time = recording_time(recording, row->time);
    File *file = workflow_file_at(workflow, row->path, recording->process, time);
    Step *step = recording_step(recording, row->task);
    if (!file || !step || !is_plain(file) || !file->datasets || !plausible_amount(row->number))
        return;

    Operation resize = {
        .selection = select_bytes(workflow, 0, row->number),
        .began = time,
        .ended = time + row->busy,
        .seconds = (float)time_seconds(row->busy),
        .calls = 1,
        .thread = recording_thread(workflow, recording, 0),
        .action = TRACE_RESIZE,
        .route = ROUTE_PLAIN,
    };
    plain_add(workflow, step, bytes_of(workflow, file), &resize, 0);
}

/* Python's tempfile, among others, tries a folder by writing a word to a file and removing it. */
static bool is_probe(const File *file)
{
    enum { PROBE_BYTES = 8 };
    return file->fate == FATE_REMOVED && file->creator == file->ended_by &&
           list_length(file->openings) == 1 && file->stamp.size >= 0 &&
           file->stamp.size <= PROBE_BYTES;
}

/* Copy -> source, of openings. Telling them needs the requests of both. */
static GHashTable *find_copy_sources(const Workflow *workflow)
{
    GHashTable *sources = g_hash_table_new(NULL, NULL);
    FOR_EACH (File, file, workflow->files) {
        FOR_EACH (Opening, opening, file->openings) {
            const Opening *source = is_plain(file) ? plain_copy_source(opening) : NULL;
            if (source)
                g_hash_table_insert(sources, opening, (void *)source);
        }
    }
    return sources;
}

void bytes_make_datasets(Workflow *workflow)
{
    g_autoptr(GHashTable) sources = find_copy_sources(workflow);
    FOR_EACH (File, file, workflow->files) {
        if (!is_plain(file) || is_probe(file) || file_is_cache(file))
            continue;
        bool shared = steps_write_at_once(file);
        FOR_EACH (Opening, opening, file->openings)
            add_opening(workflow, opening, g_hash_table_lookup(sources, opening),
                        shared && follows_shared_offset(opening));
    }
    FOR_EACH (Recording, recording, workflow->recordings)
        FOR_EACH_VALUE (struct trace_event, row, recording->events)
            if (row->kind == TRACE_EVENT_FILE_RESIZE)
                add_resize(workflow, recording, row);
}
