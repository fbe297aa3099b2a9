/* Takes the rows of one trace file into recordings, and trusts none of their values. */
#include "base/search.h"
#include "load/recording.h"
#include "load/sources.h"

#include <string.h>

/* Threads take ids and commit rows in different orders, and a kill leaves gaps. */
enum { MOST_MISSING_IDS = 1 << 16 };

/* They then take about as much memory as the rest of a short process. */
enum { FEW_REQUESTS = 64 };

typedef struct {
    const char *path;
    Allowance allowance;
    Keeping keeping;
    GStringChunk **strings;
    GPtrArray *recordings;
    Recording *current;
    GArray *datasets;     /* the current recording's */
    GHashTable *batch_of; /* the current recording's, by dataset row and task */
    guint last_batch;
    Condenser *condenser; /* NULL: every run is kept */
    int64_t next_opening; /* after the last run */
    const char *bad_table;
} Intake;

static const char *keep(Recording *recording, const char *text)
{
    return text ? g_string_chunk_insert(*recording->strings, text) : NULL;
}

/* For what repeats: the paths, types and names of many openings, and of a node's ranks. */
static const char *share(Recording *recording, const char *text)
{
    return text ? g_string_chunk_insert_const(*recording->strings, text) : NULL;
}

static bool take_time(Recording *recording, int64_t time, int64_t busy)
{
    if (!plausible_time(time) || !plausible_amount(busy))
        return false;
    recording->last_time = MAX(recording->last_time, time + busy);
    return true;
}

static bool place(GArray *rows, int32_t id, const void *row)
{
    if (id < 1 || (guint)id > rows->len + MOST_MISSING_IDS)
        return false;
    if ((guint)id > rows->len)
        g_array_set_size(rows, (guint)id);
    size_t size = g_array_get_element_size(rows);
    memcpy(rows->data + (size_t)(id - 1) * size, row, size);
    return true;
}

/* Leaves `rows` empty. */
static FixedRows *fix_rows(GArray *rows)
{
    FixedRows fixed = {.len = rows->len};
    size_t bytes = (size_t)rows->len * g_array_get_element_size(rows);
    fixed.data = g_realloc(g_array_steal(rows, NULL), bytes);
    return g_memdup2(&fixed, sizeof fixed);
}

static void end_process(Intake *intake)
{
    if (!intake->current)
        return;
    intake->current->datasets = fix_rows(intake->datasets);
    if (intake->condenser)
        condenser_flush(intake->condenser);
    if (intake->keeping == KEEP_NOTHING && !recording_stands_for_skipped(intake->current))
        recording_shed_rows(intake->current);
}

static bool take_process(Intake *intake, const void *given)
{
    end_process(intake);
    Recording *recording = g_new0(Recording, 1);
    recording->source = intake->path;
    recording->allowance = intake->allowance;
    recording->strings = g_rc_box_acquire(intake->strings);
    recording->tasks = g_array_new(FALSE, TRUE, sizeof(struct trace_task));
    recording->files = g_array_new(FALSE, TRUE, sizeof(struct trace_file));
    recording->codes = g_array_new(FALSE, TRUE, sizeof(struct trace_code));
    recording->frames = g_array_new(FALSE, TRUE, sizeof(struct trace_frame));
    recording->mappings = g_array_new(FALSE, FALSE, sizeof(struct trace_mapping));
    recording->attributes = g_array_new(FALSE, FALSE, sizeof(struct trace_attribute));
    recording->events = g_array_new(FALSE, FALSE, sizeof(struct trace_event));
    recording->batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    recording->contents = g_array_new(FALSE, FALSE, sizeof(RecordedContent));
    if (intake->keeping == KEEP_FEW_REQUESTS_TOO)
        recording->requests = g_array_new(FALSE, FALSE, sizeof(struct trace_request));
    g_ptr_array_add(intake->recordings, recording);
    g_hash_table_remove_all(intake->batch_of);
    intake->current = recording;
    intake->last_batch = 0;
    intake->next_opening = INT64_MIN;

    struct trace_process *row = &recording->row;
    *row = *(const struct trace_process *)given;
    const char **texts[] = {&row->uid,       &row->host, &row->boot,          &row->command,
                            &row->directory, &row->run,  &row->tracer_version};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = share(recording, *texts[i] ? *texts[i] : "");
    return *row->uid && plausible_amount(row->monotonic / 16) && row->wall >= 0 &&
           row->wall < TRACE_MAX_COORDINATE && take_time(recording, row->born, 0) &&
           take_time(recording, row->ended, 0);
}

static bool take_task(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_task row = *(const struct trace_task *)given;
    row.key = share(recording, row.key);
    row.name = share(recording, row.name ? row.name : "");
    row.program = share(recording, row.program);
    return row.key && plausible_time(row.started) && take_time(recording, row.began, 0) &&
           take_time(recording, row.ended, 0) && place(recording->tasks, row.id, &row);
}

static bool plausible_size(int64_t size)
{
    return size == -1 || plausible_amount(size);
}

static bool take_file(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_file row = *(const struct trace_file *)given;
    row.path = share(recording, row.path);
    row.driver = share(recording, row.driver);
    return row.path && (row.layer == TRACE_LAYER_HDF5 || row.layer == TRACE_LAYER_PLAIN) &&
           plausible_size(row.open_size) && plausible_size(row.close_size) &&
           plausible_amount(row.busy) && take_time(recording, row.opened, 0) &&
           take_time(recording, row.closed, 0) && place(recording->files, row.id, &row);
}

static bool take_dataset(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_dataset row = *(const struct trace_dataset *)given;
    row.name = share(recording, row.name);
    row.type = share(recording, row.type);
    row.shape = share(recording, row.shape);
    row.chunks = share(recording, row.chunks);
    row.filters = share(recording, row.filters);
    return row.layout >= 0 && row.layout <= TRACE_LAYOUT_EXTERNAL && row.element_size >= 0 &&
           plausible_amount(row.busy) && take_time(recording, row.opened, 0) &&
           take_time(recording, row.closed, 0) && place(intake->datasets, row.id, &row);
}

static bool take_mapping(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_mapping row = *(const struct trace_mapping *)given;
    row.source_file = share(recording, row.source_file);
    row.source_dataset = share(recording, row.source_dataset);
    row.selection = keep(recording, row.selection);
    row.source_selection = share(recording, row.source_selection);
    g_array_append_val(recording->mappings, row);
    return row.selection && row.source_file && row.source_dataset &&
           take_time(recording, row.time, 0);
}

static Batch *batch_for(Intake *intake, int32_t dataset, int32_t task)
{
    GArray *batches = intake->current->batches;
    Batch *last =
        intake->last_batch ? &g_array_index(batches, Batch, intake->last_batch - 1) : NULL;
    if (last && last->dataset == dataset && last->task == task)
        return last;
    /* A direct key is hashed by its low half, so both ids must show there. */
    void *key = GSIZE_TO_POINTER((gsize)(guint32)task << 32 |
                                 ((guint32)dataset + (guint32)task * 0x9e3779b1U));
    intake->last_batch = GPOINTER_TO_UINT(g_hash_table_lookup(intake->batch_of, key));
    if (!intake->last_batch) {
        Batch batch = {dataset, task, g_array_sized_new(FALSE, FALSE, sizeof(Operation), 1)};
        intake->last_batch = g_array_append_val(batches, batch)->len;
        g_hash_table_insert(intake->batch_of, key, GUINT_TO_POINTER(intake->last_batch));
    }
    return &g_array_index(batches, Batch, intake->last_batch - 1);
}

/* What is read is often written back, or read again. */
static const char *keep_selection(Recording *recording, const GArray *before, const char *text)
{
    const char *last =
        before->len ? g_array_index(before, Operation, before->len - 1).selection : NULL;
    return g_strcmp0(last, text) == 0 ? last : keep(recording, text);
}

static void keep_operation(SeriesOwner owner, const Operation *operation, void *context)
{
    const Intake *intake = context;
    GArray *operations = owner.object;
    Operation kept = *operation;
    kept.selection = keep_selection(intake->current, operations, operation->selection);
    g_array_append_val(operations, kept);
}

/* A process may turn to another step where it opens a file, so no series goes on past that. */
static bool condense(Intake *intake, SeriesOwner owner, const Operation *run)
{
    if (run->began >= intake->next_opening) {
        const GArray *files = intake->current->files;
        guint begun = values_count_at_most(files, offsetof(struct trace_file, opened), run->began);
        intake->next_opening =
            begun < files->len ? g_array_index(files, struct trace_file, begun).opened : TIME_NEVER;
        condenser_flush(intake->condenser);
    }
    struct trace_slab slab;
    const char *cursor = run->selection;
    return cursor && trace_slab_parse(&cursor, &slab) && !*cursor &&
           condenser_take(intake->condenser, owner, run, &slab);
}

static bool take_operation(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    const struct trace_operation *row = given;
    if (row->action < 0 || row->action > TRACE_RESIZE || row->route < 0 ||
        row->route > TRACE_ROUTE_COPY || row->calls < 0 || row->axis < 0 ||
        row->axis >= TRACE_MAX_RANK || !plausible_amount(row->bytes) ||
        !plausible_amount(row->busy) || !plausible_time(row->idle) ||
        !take_time(recording, row->time, row->busy + MAX(row->idle, 0)))
        return false;
    if (intake->keeping == KEEP_NOTHING)
        return true;
    SeriesOwner owner = {.object = batch_for(intake, row->dataset, row->task)->operations};
    Operation operation = {
        .selection = row->selection,
        .began = row->time,
        .ended = row->time + row->busy + MAX(row->idle, 0),
        .bytes = row->bytes,
        .seconds = (float)time_seconds(row->busy),
        .calls = row->calls,
        .advance = row->step,
        .thread = (guint)row->thread,
        .site = (guint)row->stack,
        .transfer = row->transfer,
        .action = (guint8)row->action,
        .route = (guint8)row->route,
        .axis = (guint8)row->axis,
        .inexact = !row->selection,
    };
    if (row->content_kind || row->source) {
        RecordedContent content = {{.kind = row->content_kind,
                                    .sum = (uint64_t)row->content_sum,
                                    .weighted = (uint64_t)row->content_weighted},
                                   row->source};
        operation.content = g_array_append_val(recording->contents, content)->len;
    }
    if (!intake->condenser || !condense(intake, owner, &operation))
        keep_operation(owner, &operation, intake);
    return true;
}

static bool take_attribute(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_attribute row = *(const struct trace_attribute *)given;
    row.name = share(recording, row.name ? row.name : "");
    g_array_append_val(recording->attributes, row);
    return (row.action == TRACE_READ || row.action == TRACE_WRITE) && plausible_amount(row.bytes) &&
           take_time(recording, row.time, row.busy);
}

static bool take_request(Intake *intake, const void *row)
{
    GArray **requests = &intake->current->requests;
    if (*requests && g_array_append_vals(*requests, row, 1)->len > FEW_REQUESTS)
        g_clear_pointer(requests, g_array_unref);
    return plausible_request(row);
}

static bool take_event(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_event row = *(const struct trace_event *)given;
    row.path = keep(recording, row.path ? row.path : "");
    row.text = keep(recording, row.text ? row.text : "");
    g_array_append_val(recording->events, row);
    return take_time(recording, row.time, row.busy);
}

static bool take_code(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_code row = *(const struct trace_code *)given;
    row.path = share(recording, row.path);
    row.build_id = share(recording, row.build_id);
    return row.path && place(recording->codes, row.id, &row);
}

static bool take_frame(Intake *intake, const void *given)
{
    Recording *recording = intake->current;
    struct trace_frame row = *(const struct trace_frame *)given;
    row.function = share(recording, row.function);
    return row.line >= 0 && place(recording->frames, row.id, &row);
}

static const struct {
    const char *name;
    bool (*take)(Intake *intake, const void *row);
} tables[TRACE_TABLE_END] = {
    [TRACE_PROCESS] = {"process", take_process},
    [TRACE_TASK] = {"task", take_task},
    [TRACE_FILE] = {"file", take_file},
    [TRACE_DATASET] = {"dataset", take_dataset},
    [TRACE_MAPPING] = {"mapping", take_mapping},
    [TRACE_OPERATION] = {"operation", take_operation},
    [TRACE_ATTRIBUTE] = {"attribute", take_attribute},
    [TRACE_REQUEST] = {"request", take_request},
    [TRACE_EVENT] = {"event", take_event},
    [TRACE_CODE] = {"code", take_code},
    [TRACE_FRAME] = {"frame", take_frame},
};

static bool take_row(void *context, enum trace_table table, const void *row)
{
    Intake *intake = context;
    if ((intake->current || table == TRACE_PROCESS) && tables[table].take(intake, row))
        return true;
    intake->bad_table = tables[table].name;
    return false;
}

GPtrArray *recordings_read(const char *path, Allowance allowance, Keeping keeping, char **cause)
{
    g_autoptr(GHashTable) batch_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) datasets = g_array_new(FALSE, TRUE, sizeof(struct trace_dataset));
    Intake intake = {.path = path,
                     .datasets = datasets,
                     .allowance = allowance,
                     .keeping = keeping,
                     .strings = g_rc_box_new(GStringChunk *),
                     .recordings = g_ptr_array_new(),
                     .batch_of = batch_of};
    struct trace_problem problem = {""};
    *intake.strings = g_string_chunk_new(1024);
    if (allowance.per_run > 0)
        intake.condenser = condenser_new(allowance, keep_operation, &intake);
    unsigned skipped = keeping == KEEP_FEW_REQUESTS_TOO ? 0 : TRACE_TABLE_BIT(TRACE_REQUEST);
    enum trace_status status = source_read(path, ~skipped, take_row, &intake, &problem);
    end_process(&intake);
    g_clear_pointer(&intake.condenser, condenser_free);
    recording_release_strings(intake.strings);
    if (status == TRACE_OK)
        return intake.recordings;

    if (cause)
        *cause = intake.bad_table ? g_strdup_printf("damaged: a row of its %s table is impossible",
                                                    intake.bad_table)
                                  : g_strdup(problem.text);
    FOR_EACH (Recording, recording, intake.recordings)
        recording_free(recording);
    g_ptr_array_unref(intake.recordings);
    return NULL;
}
