#include "ingest/plain/plain.h"

#include "ingest/plain/sniffing.h"

enum { REQUESTS_FREED_AT_ONCE = 1 << 16, REQUESTS_IN_SLICE = 1 << 20, MAX_SLICES = 16 };

Operation plain_operation(const Request *request)
{
    if (request->condensed)
        return *request->sum;
    return (Operation){
        .began = request->began,
        .ended = request->ended,
        .bytes = request->size * request->count,
        .seconds = (float)time_seconds(request->busy),
        .calls = request->count,
        .thread = request->thread,
        .site = site_index(request->site),
        .action = request->action,
        .route = ROUTE_PLAIN,
        .inexact = request->basis == TRACE_BASIS_MAPPED,
    };
}

Step *plain_sum_requests(const Opening *opening, enum trace_action action, Operation *sum)
{
    Step *step = NULL;
    FOR_EACH_VALUE (Request, request, opening->requests) {
        if (request->action != action)
            continue;
        Operation part = plain_operation(request);
        if (!step) {
            step = request->step;
            *sum = part;
            sum->calls = 1;
            sum->selection = NULL;
            sum->condensed = false;
            continue;
        }
        sum->began = MIN(sum->began, part.began);
        sum->ended = MAX(sum->ended, part.ended);
        sum->bytes += part.bytes;
        sum->seconds += part.seconds;
        sum->inexact |= part.inexact || request->step != step;
    }
    return step;
}

static void add_bytes_of_run(RegionBuilder *builder, const Request *run, Extent hull)
{
    if (run->condensed) {
        region_builder_add_operation(builder, run->sum, &(Dataset){.rank = 1});
        return;
    }
    struct trace_slab slab;
    slab.rank = 1;
    slab.spans[0] = (struct trace_span){hull.offset, 1, 1, hull.end - hull.offset};
    if (run->count > 1 && ABS(run->stride) > run->size)
        slab.spans[0] = (struct trace_span){hull.offset, run->count, ABS(run->stride), run->size};
    region_builder_add_slab(builder, &slab);
}

static bool moved_all_between(const Opening *opening, enum trace_action action, int64_t start,
                              int64_t end)
{
    RegionBuilder *builder = region_builder_new();
    FOR_EACH_VALUE (Request, request, opening->requests) {
        if (request->action != action || request->size <= 0)
            continue;
        Extent hull = request_hull(request);
        if (hull.offset < end && hull.end > start)
            add_bytes_of_run(builder, request, hull);
    }
    g_autoptr(Region) moved = region_builder_finish(builder);
    g_autoptr(Region) wanted = region_of_box(&(Box){1, {start}, {end - start}});
    g_autoptr(Region) rest = region_difference(wanted, moved);
    return !rest;
}

bool plain_moved_all(const Opening *opening, enum trace_action action, int64_t size)
{
    const Step *step = NULL;
    int64_t missing = size;
    FOR_EACH_VALUE (Request, request, opening->requests) {
        if (request->action != action)
            continue;
        if (step && request->step != step)
            return false;
        step = request->step;
        missing -= MIN(missing, plain_operation(request).bytes);
    }
    if (size <= 0 || missing > 0)
        return false;

    /* A slice at a time, as scattered requests make a large region. */
    int64_t slice = size / MIN(opening->requests->len / REQUESTS_IN_SLICE + 1, MAX_SLICES) + 1;
    for (int64_t start = 0; start < size; start += slice)
        if (!moved_all_between(opening, action, start, MIN(start + slice, size)))
            return false;
    return true;
}

RequestQueue plain_take_requests(Opening *opening)
{
    RequestQueue queue = {0};
    if (!opening->requests)
        return queue;
    queue.left = opening->requests->len;
    queue.requests = (Request *)g_array_free(g_steal_pointer(&opening->requests), FALSE);
    for (guint i = 0; i < queue.left / 2; i++) {
        Request early = queue.requests[i];
        queue.requests[i] = queue.requests[queue.left - 1 - i];
        queue.requests[queue.left - 1 - i] = early;
    }
    return queue;
}

const Request *plain_next_request(RequestQueue *queue)
{
    if (queue->left % REQUESTS_FREED_AT_ONCE == 0)
        queue->requests = g_renew(Request, queue->requests, queue->left);
    return queue->left ? &queue->requests[--queue->left] : NULL;
}

const Opening *plain_copy_source(const Opening *opening)
{
    const Opening *source = NULL;
    FOR_EACH_VALUE (Request, request, opening->requests) {
        if (request->basis != TRACE_BASIS_COPIED || request->action != TRACE_WRITE ||
            !request->peer || (source && request->peer != source))
            return NULL;
        source = request->peer;
    }
    int64_t size = opening->after.size;
    bool whole = source && source->before.size == size &&
                 traffic_of_action(&opening->traffic, TRACE_WRITE).bytes == size &&
                 plain_moved_all(source, TRACE_READ, size);
    return whole ? source : NULL;
}

void plain_mark_copy(Workflow *workflow, Operation *write, Dataset *source)
{
    g_array_append_vals(workflow->contents, &(Content){.source = source}, 1);
    write->content = workflow->contents->len;
    write->route = ROUTE_COPY;
}

Access *plain_add(Workflow *workflow, Step *step, Dataset *dataset, const Operation *operation,
                  int64_t bytes)
{
    Access *access = workflow_access(workflow, step, dataset);
    access_add(access, operation);
    if (bytes > 0) {
        Tally *tally = &access->traffic.of[operation->action][TRACE_RAW];
        tally->count += operation->calls;
        tally->bytes += bytes;
        tally->busy += (Time)((double)operation->seconds * (double)TIME_SECOND);
    }
    return access;
}

void plain_note_opening(Access *access, const Opening *opening)
{
    access->opens += !(opening->mode & TRACE_MODE_INHERITED);
    if (!access->opened_at)
        access->opened_at = opening->site;
    access->opened = MIN(access->opened, opening->opened);
    access->closed = MAX(access->closed, opening->closed);
}

void plain_select_box(GString *selection, int rank, const int64_t *start, const int64_t *length)
{
    char text[TRACE_MAX_SLAB_TEXT];
    struct trace_slab slab;

    slab.rank = rank;
    for (int axis = 0; axis < rank; axis++)
        slab.spans[axis] = (struct trace_span){start[axis], 1, 1, length[axis]};
    trace_slab_format(text, &slab);
    if (selection->len)
        g_string_append_c(selection, ';');
    g_string_append(selection, text);
}

void ingest_find_file_objects(Workflow *workflow)
{
    g_autoptr(GHashTable) plain_by_inode = g_hash_table_new(g_int64_hash, g_int64_equal);

    FOR_EACH (Process, process, workflow->processes) {
        g_hash_table_remove_all(plain_by_inode);
        FOR_EACH (Opening, opening, process->openings) {
            Opening *plain = g_hash_table_lookup(plain_by_inode, &opening->inode);
            if (opening->layer == TRACE_LAYER_PLAIN) {
                g_hash_table_insert(plain_by_inode, &opening->inode, opening);
            } else if (plain && g_strcmp0(opening->driver, "fileobj") == 0) {
                plain->lent = plain->returned ? plain->lent : opening->opened;
                plain->returned = MAX(plain->returned, opening->closed);
            }
        }
    }
}

/* Takes it that any of the file's bytes may have moved while it was open, as with a mapping. */
static void presume(Workflow *workflow, Opening *opening, enum trace_action action, int64_t size)
{
    Recording *recording = g_ptr_array_index(workflow->recordings, opening->process->index);
    Request request = {
        .opening = opening,
        .site = opening->site,
        .step = opening->step,
        .size = size,
        .began = opening->opened,
        .ended = opening->closed,
        .thread = recording_thread(workflow, recording, 0),
        .count = 1,
        .action = action,
        .basis = TRACE_BASIS_MAPPED,
    };
    if (!opening->requests)
        opening->requests = g_array_new(FALSE, FALSE, sizeof(Request));
    g_array_append_val(opening->requests, request);
}

/* A killed process never told what its stdio streams had read. And a file that filled up unseen was
 * written for its creator, by a static program behind a shell's redirection. */
static void presume_what_was_unseen(Workflow *workflow, File *file)
{
    bool written = false;
    FOR_EACH (Opening, opening, file->openings) {
        bool plain = opening->layer == TRACE_LAYER_PLAIN;
        written |= plain ? traffic_of_action(&opening->traffic, TRACE_WRITE).count > 0
                         : (opening->mode & TRACE_MODE_WRITE) && opening->before.size <= 0;
        if (plain && !opening->requests && !opening->sniffing && !opening->returned &&
            opening->after.size < 0 && opening->closed >= opening->process->ended &&
            (opening->mode & TRACE_MODE_READ) && opening->before.size > 0)
            presume(workflow, opening, TRACE_READ, opening->before.size);
    }
    Opening *first = file->openings ? g_ptr_array_index(file->openings, 0) : NULL;
    if (first && first->layer == TRACE_LAYER_PLAIN && file->creator && !written &&
        file->stamp.size > 0 && file->fate != FATE_REPLACED)
        presume(workflow, first, TRACE_WRITE, file->stamp.size);
}

void ingest_follow_plain_files(Workflow *workflow)
{
    FOR_EACH (File, file, workflow->files) {
        if (file->format->has_datasets)
            sniffing_mark_before_connector(file);
        presume_what_was_unseen(workflow, file);
    }
    zarr_gather_stores(workflow);
    direct_charge_datasets(workflow);
    bytes_make_datasets(workflow);
}
