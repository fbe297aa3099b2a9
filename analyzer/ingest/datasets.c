/* Gives each dataset row its dataset, by replaying openings, links and deletions in order of time.
 */
#include "ingest/file_copies.h"
#include "ingest/names.h"
#include "ingest/passes.h"

#include <string.h>

enum { MOMENT_OPEN, MOMENT_EVENT, MOMENT_COPY };

typedef struct {
    GSList *names;          /* interned */
    const Process *creator; /* the first of its creator's processes */
    GHashTable *co_creators;
} DatasetState;

typedef struct {
    Workflow *workflow;
    Names *names;   /* scoped by File.index */
    GArray *states; /* by Dataset.index */
    Time now;
} Replay;

static DatasetState *state_of(const Replay *replay, const Dataset *dataset)
{
    return &g_array_index(replay->states, DatasetState, dataset->index);
}

static void add_name(Replay *replay, Dataset *dataset, const char *name)
{
    name = workflow_intern(replay->workflow, name);
    DatasetState *state = state_of(replay, dataset);
    if (!state->names)
        dataset->name = name;
    if (names_get(replay->names, dataset->file->index, name) == dataset)
        return;
    state->names = g_slist_prepend(state->names, (char *)name);
    names_set(replay->names, dataset->file->index, name, dataset);
    workflow_index_name(replay->workflow, dataset, name, replay->now);
}

static void drop_name(Replay *replay, Dataset *dataset, const char *name)
{
    DatasetState *state = state_of(replay, dataset);
    state->names = g_slist_remove(state->names, name);
    if (dataset->name == name && state->names)
        dataset->name = state->names->data;
}

static void mark_deleted(Dataset *dataset, Time time, Step *by)
{
    if (dataset->deleted == TIME_NEVER) {
        dataset->deleted = time;
        dataset->deleted_by = by;
    }
}

/* Every rank of an MPI step creates the shared dataset. */
static bool joins_creation(Replay *replay, Dataset *dataset, const Opening *opening,
                           const Step *step)
{
    DatasetState *state = state_of(replay, dataset);
    if (dataset->creator != step || state->creator == opening->process || !opening->driver)
        return false;
    if (!state->co_creators)
        state->co_creators = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(state->co_creators, opening->process);
}

/* After an edit that nobody traced, the token may belong to something else. */
static bool is_another(const Replay *replay, const Dataset *known, const struct trace_dataset *row)
{
    if (!known->file->edited_untraced)
        return false;
    bool renamed = row->name && names_get(replay->names, known->file->index, row->name) != known;
    return known->deleted != TIME_NEVER || renamed ||
           (row->type && known->type && strcmp(row->type, known->type) != 0);
}

static Dataset *identify(Replay *replay, const struct trace_dataset *row, const Opening *opening,
                         Step *step)
{
    File *file = opening->file;
    Dataset *known = row->token
                         ? workflow_dataset_at(replay->workflow, file, row->token, TIME_NEVER)
                     : row->name ? names_get(replay->names, file->index, row->name)
                                 : NULL;
    bool created = row->flags & TRACE_DATASET_CREATED && !(row->flags & TRACE_DATASET_INHERITED);
    if (known && created && joins_creation(replay, known, opening, step))
        return known;
    if (known && !created && !is_another(replay, known, row)) {
        /* It has a link that the trace does not know of. */
        if (!(row->flags & TRACE_DATASET_INHERITED) && !opening->driver)
            known->deleted = TIME_NEVER;
        return known;
    }
    if (known && created)
        mark_deleted(known, replay->now, step);

    Dataset *dataset =
        workflow_add_dataset(replay->workflow, file, DATASET_ARRAY, "(anonymous)", replay->now);
    dataset->token = row->token;
    dataset->creator = created ? step : NULL;
    g_array_set_size(replay->states, replay->workflow->datasets->len);
    state_of(replay, dataset)->creator = opening->process;
    if (row->token)
        workflow_index_token(replay->workflow, dataset);
    return dataset;
}

static void describe(Dataset *dataset, const struct trace_dataset *row, Time now)
{
    int64_t shape[TRACE_MAX_RANK], chunks[TRACE_MAX_RANK];
    int rank = row->shape ? trace_shape_parse(row->shape, shape) : -1;
    if (rank >= 0) {
        bool chunked = row->chunks && rank > 0 && trace_shape_parse(row->chunks, chunks) == rank;
        for (int axis = 0; chunked && axis < rank; axis++)
            chunked = chunks[axis] > 0;
        dataset_set_shape(dataset, rank, shape, chunked ? chunks : NULL);
        dataset->measured = now;
    }
    if (row->type)
        dataset->type = row->type;
    if (row->filters && *row->filters)
        dataset->filters = row->filters;
    if (row->element_size)
        dataset->element_size = row->element_size;
    if (row->layout)
        dataset->layout = row->layout;
    if (row->address > 0)
        dataset->address = row->address;
    if (row->flags & TRACE_DATASET_VARIABLE)
        dataset->variable = true;
}

/* So many openings of a dataset are no loop yet. */
enum { FEW_LOOKUPS = 8 };

static void note_site(Access *access, const Site *site, Time busy)
{
    if (!access->opened_at)
        access->opened_at = site;
    if (!site || access->opens <= FEW_LOOKUPS)
        return;
    if (!access->lookups)
        access->lookups = g_array_new(FALSE, FALSE, sizeof(SiteTally));
    site_tallies_add(access->lookups, site, (Tally){1, 0, busy});
}

static void replay_open(Replay *replay, Recording *recording, const struct trace_dataset *row)
{
    const Opening *opening = recording_opening(recording, row->file);
    Step *step = recording_step(recording, row->task);
    if (!opening || !step)
        return;
    Dataset *dataset = identify(replay, row, opening, step);
    recording->dataset_of->pdata[row->id - 1] = dataset;
    if (row->name && dataset->deleted == TIME_NEVER)
        add_name(replay, dataset, row->name);
    describe(dataset, row, replay->now);

    Access *access = workflow_access(replay->workflow, step, dataset);
    access->opens += !(row->flags & TRACE_DATASET_INHERITED);
    access->open_time += row->busy;
    note_site(access, recording_site(recording, row->stack, opening->site), row->busy);
    access->opened = MIN(access->opened, replay->now);
    access->closed =
        MAX(access->closed, row->closed ? recording_time(recording, row->closed) : opening->closed);
    access->closed = MAX(access->closed, access->opened);
    if (row->cache_bytes > 0)
        access->cache_bytes = row->cache_bytes;
}

static void replay_unlink(Replay *replay, const File *file, const struct trace_event *row, Step *by)
{
    g_autoptr(GArray) gone = names_take_subtree(replay->names, file->index, row->path);
    FOR_EACH_VALUE (Name, name, gone) {
        Dataset *dataset = name->holder;
        drop_name(replay, dataset, name->path);
        if (row->number && !state_of(replay, dataset)->names && strcmp(name->path, row->path) != 0)
            mark_deleted(dataset, replay->now, by);
    }
    Dataset *itself =
        row->number ? workflow_dataset_at(replay->workflow, file, row->number, TIME_NEVER) : NULL;
    if (itself)
        mark_deleted(itself, replay->now, by);
}

static void replay_move(Replay *replay, const File *file, const struct trace_event *row)
{
    g_autoptr(GArray) moved = names_take_subtree(replay->names, file->index, row->path);
    FOR_EACH_VALUE (Name, name, moved) {
        Dataset *dataset = name->holder;
        g_autofree char *path = name_after_move(name, row->path, row->text);
        bool was_its_name = dataset->name == name->path;
        drop_name(replay, dataset, name->path);
        add_name(replay, dataset, path);
        if (was_its_name)
            dataset->name = workflow_intern(replay->workflow, path);
    }
}

/* A link follows its path, so it leads to the last file there, unless the folder has moved. */
static void add_external_link(const Replay *replay, const Opening *opening,
                              const struct trace_event *row)
{
    File *file = opening->file;
    File *target = workflow_file_at(replay->workflow, row->path, opening->process, TIME_NEVER);
    if (!target)
        target = workflow_file_at(replay->workflow, row->path, opening->process, replay->now);
    if (!target)
        return;
    if (!file->links)
        file->links = g_array_new(FALSE, FALSE, sizeof(ExternalLink));
    g_array_append_vals(file->links, &(ExternalLink){target, row->text}, 1);
}

static void replay_event(Replay *replay, const Recording *recording, const struct trace_event *row)
{
    Opening *opening = recording_opening(recording, row->file);
    if (!opening)
        return;
    opening->renames |= row->kind != TRACE_EVENT_LINK;
    if (row->kind == TRACE_EVENT_UNLINK) {
        replay_unlink(replay, opening->file, row, recording_step(recording, row->task));
    } else if (row->kind == TRACE_EVENT_MOVE) {
        replay_move(replay, opening->file, row);
    } else if (row->kind == TRACE_EVENT_EXTERNAL_LINK) {
        add_external_link(replay, opening, row);
    } else {
        Dataset *dataset =
            workflow_dataset_at(replay->workflow, opening->file, row->number, TIME_NEVER);
        /* h5py makes a dataset first, and names it afterwards. */
        opening->renames |= !dataset || dataset->creator != recording_step(recording, row->task);
        if (dataset) {
            dataset->deleted = TIME_NEVER;
            add_name(replay, dataset, row->path);
        }
    }
}

/* The copy holds all that its source did, whether or not anyone opens it there. */
static void replay_copy(Replay *replay, const FileCopy *copy)
{
    const File *source = copy->source->file;
    File *file = copy->target->file;
    if (source->datasets)
        file->format = source->format;
    FOR_EACH (Dataset, original, source->datasets) {
        if (!original->token || original->deleted != TIME_NEVER)
            continue;
        Dataset *dataset = file_copy_add_dataset(replay->workflow, file, original, replay->now);
        g_array_set_size(replay->states, replay->workflow->datasets->len);
        add_name(replay, dataset, original->name);
        for (const GSList *name = state_of(replay, original)->names; name; name = name->next)
            add_name(replay, dataset, name->data);
    }
    if (source->links)
        file->links = g_array_copy(source->links);
}

static GArray *list_moments(const Workflow *workflow, GArray *copies)
{
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    FOR_EACH_VALUE (FileCopy, copy, copies)
        g_array_append_vals(moments, &(Moment){copy->began, NULL, copy, MOMENT_COPY}, 1);
    FOR_EACH (Recording, recording, workflow->recordings) {
        recording->dataset_of = g_ptr_array_new();
        g_ptr_array_set_size(recording->dataset_of, (int)recording->datasets->len);
        FOR_EACH_VALUE (struct trace_dataset, row, recording->datasets) {
            Moment moment = {recording_time(recording, row->opened), recording, row, MOMENT_OPEN};
            if (row->id)
                g_array_append_val(moments, moment);
        }
        FOR_EACH_VALUE (struct trace_event, row, recording->events) {
            Moment moment = {recording_time(recording, row->time), recording, row, MOMENT_EVENT};
            if (row->kind == TRACE_EVENT_LINK || row->kind == TRACE_EVENT_UNLINK ||
                row->kind == TRACE_EVENT_MOVE || row->kind == TRACE_EVENT_EXTERNAL_LINK)
                g_array_append_val(moments, moment);
        }
    }
    moments_sort(moments);
    return moments;
}

static void state_clear(void *pointer)
{
    DatasetState *state = pointer;
    g_slist_free(state->names);
    g_clear_pointer(&state->co_creators, g_hash_table_unref);
}

void ingest_identify_datasets(Workflow *workflow)
{
    g_autoptr(GTree) names = names_new();
    g_autoptr(GArray) states = g_array_new(FALSE, TRUE, sizeof(DatasetState));
    g_array_set_clear_func(states, state_clear);
    Replay replay = {workflow, names, states, 0};

    g_autoptr(GArray) copies = file_copies_find(workflow);
    g_autoptr(GArray) moments = list_moments(workflow, copies);
    FOR_EACH_VALUE (Moment, moment, moments) {
        replay.now = moment->time;
        if (moment->kind == MOMENT_OPEN)
            replay_open(&replay, moment->recording, moment->row);
        else if (moment->kind == MOMENT_COPY)
            replay_copy(&replay, moment->row);
        else
            replay_event(&replay, moment->recording, moment->row);
    }
}
