#include "ingest/requests.h"

#include "ingest/passes.h"
#include "load/sources.h"
#include "model/extent.h"

enum { ROWS_PER_TURN = 512 };

typedef struct {
    Workflow *workflow;
    RequestVisitor *visit;
    void (*end)(void); /* may be NULL */
    void *context;
    GHashTable *by_uid;
    GPtrArray *paths;
    bool ordered;
    bool beneath; /* whether to visit the system calls beneath MPI-IO */
    GMutex turn;
} Pass;

typedef struct {
    Pass *pass;
    const char *path;
    Recording *recording; /* NULL while the rows are those of a process that was left out */
    guint waiting;
    struct trace_request rows[ROWS_PER_TURN];
} Reading;

/* Splits a plain run where the dataset at its offsets changes. */
static void deliver_by_owner(const Pass *pass, const Request *run)
{
    Time pace = (run->ended - run->began) / run->count;
    for (int32_t first = 0, next; first < run->count; first = next) {
        Request part = *run;
        part.dataset = extents_owner(run, first);
        for (next = first + 1; next < run->count && extents_owner(run, next) == part.dataset;)
            next++;
        part.count = next - first;
        part.offset += first * run->stride;
        part.began += first * pace;
        part.ended -= (run->count - next) * pace;
        part.busy = run->busy / run->count * part.count;
        pass->visit(&part, pass->context);
    }
}

static void deliver(const Pass *pass, Recording *recording, const struct trace_request *row)
{
    Request request = {
        .opening = recording_opening(recording, row->file),
        .step = recording_step(recording, row->task),
        .peer = recording_opening(recording, row->peer),
        .offset = row->offset,
        .size = row->offset < 0 ? 0 : row->size,
        .stride = row->offset < 0 ? 0 : row->stride,
        .began = recording_time(recording, row->time),
        .ended = recording_time(recording, row->time + row->busy + MAX(row->idle, 0)),
        .busy = row->busy,
        .count = row->count,
        .action = (guint8)row->action,
        .kind = (guint8)row->kind,
        .basis = (guint8)row->basis,
        .beneath = row->level == TRACE_LEVEL_PHYSICAL,
    };
    /* A process that still runs has opened files since its other rows were read. */
    if (!request.opening || !request.step)
        return;
    if (request.beneath && !pass->beneath)
        return;
    if (request.opening->lent <= request.began && request.began < request.opening->returned)
        return;
    request.thread = recording_thread(pass->workflow, recording, row->thread);
    const Opening *whole = request.opening->whole ? request.opening->whole : request.opening;
    const Site *site = NULL;
    if (request.opening->layer == TRACE_LAYER_PLAIN)
        site = request.site = recording_site(recording, row->stack, request.opening->site);
    else
        request.token = row->token;
    request.step = recording_step_at(recording, row->task, request.opening, site, request.began);
    if (row->token)
        request.dataset =
            workflow_dataset_at(pass->workflow, whole->file, row->token, request.ended);
    const File *file = request.opening->file;
    if (request.opening->layer == TRACE_LAYER_PLAIN && (file->extents || file->chunk_of))
        deliver_by_owner(pass, &request);
    else
        pass->visit(&request, pass->context);

    /* MPI-IO passed it on as it was, and one row stands for both levels. */
    if (pass->beneath && row->level == TRACE_LEVEL_BOTH && request_is_regrouped(&request)) {
        request.beneath = true;
        pass->visit(&request, pass->context);
    }
}

static void deliver_waiting(Reading *reading)
{
    g_mutex_lock(&reading->pass->turn);
    for (guint i = 0; i < reading->waiting; i++)
        deliver(reading->pass, reading->recording, &reading->rows[i]);
    g_mutex_unlock(&reading->pass->turn);
    reading->waiting = 0;
}

static void end_process(Reading *reading)
{
    deliver_waiting(reading);
    g_mutex_lock(&reading->pass->turn);
    if (reading->pass->end)
        reading->pass->end();
    g_mutex_unlock(&reading->pass->turn);
}

static bool take_row(void *context, enum trace_table table, const void *row)
{
    Reading *reading = context;
    if (table == TRACE_PROCESS) {
        end_process(reading);
        const char *uid = ((const struct trace_process *)row)->uid;
        Recording *recording = uid ? g_hash_table_lookup(reading->pass->by_uid, uid) : NULL;
        reading->recording = recording && recording->source == reading->path ? recording : NULL;
    } else if (reading->recording) {
        if (!plausible_request(row))
            return false;
        reading->rows[reading->waiting++] = *(const struct trace_request *)row;
        if (reading->waiting == ROWS_PER_TURN)
            deliver_waiting(reading);
    }
    return true;
}

static void note_damage(Workflow *workflow, const char *path, const char *cause)
{
    FOR_EACH_VALUE (Skipped, skipped, workflow->skipped)
        if (skipped->path == path)
            return;
    g_autofree char *text = g_strdup_printf("some of its requests are lost (%s)", cause);
    g_array_append_vals(workflow->skipped, &(Skipped){path, workflow_keep(workflow, text)}, 1);
}

static void read_source(guint index, void *context)
{
    Pass *pass = context;
    g_autofree Reading *reading = g_new(Reading, 1);
    reading->pass = pass;
    reading->path = g_ptr_array_index(pass->paths, index);
    reading->recording = NULL;
    reading->waiting = 0;

    struct trace_problem problem = {""};
    enum trace_status status =
        source_read(reading->path, TRACE_TABLE_BIT(TRACE_REQUEST), take_row, reading, &problem);
    end_process(reading);
    if (status != TRACE_OK) {
        g_mutex_lock(&pass->turn);
        note_damage(pass->workflow, reading->path,
                    status == TRACE_STOPPED ? "a row is impossible" : problem.text);
        g_mutex_unlock(&pass->turn);
    }
}

static void deliver_kept(const Pass *pass, Recording *recording)
{
    FOR_EACH_VALUE (struct trace_request, row, recording->requests)
        deliver(pass, recording, row);
    if (pass->end)
        pass->end();
}

static void run_pass(const Workflow *workflow, Pass pass)
{
    /* Only the first pass finds new threads or damage, and that one is the workflow's maker's. */
    pass.workflow = (Workflow *)workflow;
    g_autoptr(GHashTable) by_uid = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (Recording, recording, workflow->recordings) {
        if (recording->requests) {
            deliver_kept(&pass, recording);
            continue;
        }
        g_hash_table_insert(by_uid, (char *)recording->row.uid, recording);
        if (g_hash_table_add(listed, (char *)recording->source))
            g_ptr_array_add(paths, (char *)recording->source);
    }

    pass.by_uid = by_uid;
    pass.paths = paths;
    g_mutex_init(&pass.turn);
    if (pass.ordered) {
        for (guint i = 0; i < paths->len; i++)
            read_source(i, &pass);
    } else {
        sources_in_parallel("Reading requests", paths->len, read_source, &pass);
    }
    g_mutex_clear(&pass.turn);
}

void requests_visit(const Workflow *workflow, RequestVisitor *visit, void *context)
{
    run_pass(workflow, (Pass){.visit = visit, .context = context, .ordered = true});
}

void requests_visit_unordered(const Workflow *workflow, RequestVisitor *visit, void *context)
{
    run_pass(workflow, (Pass){.visit = visit, .context = context});
}

void requests_visit_all_levels(const Workflow *workflow, RequestVisitor *visit, void *context)
{
    run_pass(workflow,
             (Pass){.visit = visit, .context = context, .ordered = true, .beneath = true});
}

void requests_visit_by_process(const Workflow *workflow, RequestVisitor *visit, void (*end)(void),
                               void *context)
{
    run_pass(workflow, (Pass){.visit = visit, .end = end, .context = context, .beneath = true});
}
