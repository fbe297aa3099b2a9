/* Gives each opening its file, by replaying openings, renames and removals in order of time. */
#include "formats/formats.h"
#include "ingest/inodes.h"
#include "ingest/names.h"
#include "ingest/passes.h"
#include "ingest/touches.h"

#include <string.h>

enum { MOMENT_OPEN, MOMENT_CLOSE, MOMENT_EVENT };

typedef struct {
    int names, writers;
    const Opening *creation, *last_writer;
    GHashTable *co_creators; /* the other processes of the same collective creation */
} FileState;

typedef struct {
    Workflow *workflow;
    Names *names; /* scoped by the quark of File.host */
    Inodes *inodes;
    Managed *managed;
    GHashTable *disk_owners; /* a host, by boot and device */
    GArray *states;          /* by File.index */
    Time now;
} Replay;

static FileState *state_of(const Replay *replay, const File *file)
{
    return &g_array_index(replay->states, FileState, file->index);
}

static File *file_at(const Replay *replay, const char *host, const char *path)
{
    return names_get(replay->names, g_quark_from_string(host), path);
}

static void end_file(const Replay *replay, File *file, Fate fate, Step *by, File *successor)
{
    file->fate = fate;
    file->ended = replay->now;
    file->ended_by = by;
    file->successor = successor;
    if (successor)
        successor->predecessor = file;
}

/* Points a path at `file`, or at nothing. The file that had it meets `fate` if it has no other. */
static void assign_path(Replay *replay, const char *host, const char *path, File *file, Fate fate,
                        Step *by)
{
    File *former = file_at(replay, host, path);
    if (former == file)
        return;
    path = workflow_intern(replay->workflow, path);
    names_set(replay->names, g_quark_from_string(host), path, file);
    workflow_index_path(replay->workflow, host, path, file, replay->now);
    if (former && --state_of(replay, former)->names == 0 && former->fate == FATE_PRESENT)
        end_file(replay, former, fate, by, file);
    if (file)
        state_of(replay, file)->names++;
}

/* Containers on one machine have host names of their own, and may still share a disk. */
static const char *host_of(Replay *replay, const Opening *opening)
{
    if (!(opening->mode & TRACE_MODE_LOCAL))
        return NULL;
    gint64 disk = (gint64)((guint64)opening->device << 20 ^ opening->process->clock);
    const char *owner = g_hash_table_lookup(replay->disk_owners, &disk);
    if (!owner) {
        owner = opening->process->host;
        g_hash_table_insert(replay->disk_owners, g_memdup2(&disk, sizeof disk), (char *)owner);
    }
    return owner;
}

static File *add_file(Replay *replay, const Opening *opening, const char *host)
{
    File *file = workflow_add_file(replay->workflow, opening->path, &plain_format, opening->opened);
    file->host = host;
    file->in_memory = opening->mode & TRACE_MODE_MEMORY;
    file->creator = opening->mode & TRACE_MODE_FRESH ? opening->step : NULL;
    g_array_set_size(replay->states, replay->workflow->files->len);
    state_of(replay, file)->creation = file->creator ? opening : NULL;
    return file;
}

/* Every rank of an MPI step creates the shared file, and netCDF creates a file twice. */
static bool joins_creation(Replay *replay, File *file, const Opening *opening)
{
    FileState *state = state_of(replay, file);
    const Opening *first = state->creation;
    if (!first || first->step != opening->step || file->inode != opening->inode)
        return false;
    /* Under h5py's file objects, the writer is the plain opening that HDF5 goes through. */
    if (file->stamp.size == 0 && (!state->writers || g_strcmp0(opening->driver, "fileobj") == 0))
        return true;
    if (first->process == opening->process || !opening->driver ||
        g_strcmp0(first->driver, opening->driver) != 0 ||
        (first->closed < opening->opened && strcmp(opening->driver, "mpio") != 0))
        return false;
    if (!state->co_creators)
        state->co_creators = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(state->co_creators, opening->process);
}

/* Only a file whose inode was truncated or used again is known to be gone. */
static Fate fate_under(const File *former, const Opening *opening)
{
    return former && former->inode != opening->inode ? FATE_DISPLACED : FATE_REPLACED;
}

static File *create(Replay *replay, const Opening *opening, const char *host)
{
    File *former = file_at(replay, host, opening->path);
    if (former && joins_creation(replay, former, opening))
        return former;
    File *file = add_file(replay, opening, host);
    File *truncated = opening->birth ? inodes_find(replay->inodes, opening, host) : NULL;
    if (truncated && (truncated->fate == FATE_PRESENT || truncated->fate == FATE_DISPLACED))
        end_file(replay, truncated, FATE_REPLACED, opening->step, file);
    assign_path(replay, host, opening->path, file, fate_under(former, opening), opening->step);
    return file;
}

static bool has_same_inode(const File *file, const Opening *opening)
{
    const Opening *last = g_ptr_array_index(file->openings, file->openings->len - 1);
    bool births_differ = last->birth && opening->birth && last->birth != opening->birth;
    return !file->inode || !opening->inode || (file->inode == opening->inode && !births_differ);
}

static File *recognise(Replay *replay, const Opening *opening, const char *host)
{
    File *former = file_at(replay, host, opening->path);
    if (former && former->fate == FATE_PRESENT && has_same_inode(former, opening))
        return former;
    File *file = inodes_find(replay->inodes, opening, host);
    if (file && opening->mode & TRACE_MODE_INHERITED)
        return file;
    if (!file)
        file = inodes_find_original(replay->inodes, opening);
    if (!file)
        file = add_file(replay, opening, host);
    if (file->fate != FATE_PRESENT) {
        end_file(replay, file, FATE_PRESENT, NULL, NULL);
        file->ended = TIME_NEVER;
    }
    file->path = opening->path;
    assign_path(replay, host, opening->path, file, fate_under(former, opening), file->creator);
    return file;
}

static void replay_open(Replay *replay, Opening *opening)
{
    const char *host = host_of(replay, opening);
    bool fresh = opening->mode & TRACE_MODE_FRESH && !(opening->mode & TRACE_MODE_INHERITED);
    File *file;
    if (opening->mode & TRACE_MODE_MEMORY && opening->before.size <= 0)
        file = add_file(replay, opening, host);
    else
        file = fresh ? create(replay, opening, host) : recognise(replay, opening, host);
    opening->file = file;
    list_add(&file->openings, opening);
    if (opening->layer == TRACE_LAYER_HDF5 && !opening->sniffing)
        file->format = &hdf5_format;
    file->device = opening->device;
    file->inode = opening->inode;

    FileState *state = state_of(replay, file);
    if (!state->writers && opening->before.size >= 0) {
        if (!fresh && file->stamp.size >= 0 && !stamp_equal(file->stamp, opening->before))
            file->edited_untraced |= !stamp_fits(
                file->stamp, opening->before,
                touch_leeway_in_run(replay->managed, replay->workflow, state->last_writer));
        file->stamp = opening->before;
    }
    state->writers += (opening->mode & TRACE_MODE_WRITE) != 0;
    inodes_remember(replay->inodes, opening, opening->before);
}

static void replay_close(Replay *replay, const Opening *opening)
{
    File *file = opening->file;
    state_of(replay, file)->writers--;
    /* A file that was truncated meanwhile would take its successor's stamp. */
    if (file->fate == FATE_REPLACED)
        return;
    file->stamp = opening->after;
    state_of(replay, file)->last_writer = opening;
    inodes_remember(replay->inodes, opening, opening->after);
}

static void note_alteration(const Replay *replay, File *file, const char *path, Step *by)
{
    Alteration alteration = {workflow_intern(replay->workflow, path), by, replay->now};
    if (!file->alterations)
        file->alterations = g_array_new(FALSE, FALSE, sizeof(Alteration));
    g_array_append_val(file->alterations, alteration);
}

static void replay_rename(Replay *replay, const char *host, const struct trace_event *row, Step *by)
{
    g_autoptr(GArray) moved =
        names_take_subtree(replay->names, g_quark_from_string(host), row->path);
    if (!moved->len)
        assign_path(replay, host, row->text, NULL, FATE_REPLACED, by);
    FOR_EACH_VALUE (Name, name, moved) {
        File *file = name->holder;
        g_autofree char *path = name_after_move(name, row->path, row->text);
        workflow_index_path(replay->workflow, host, name->path, NULL, replay->now);
        note_alteration(replay, file, name->path, by);
        state_of(replay, file)->names--;
        assign_path(replay, host, path, file, FATE_REPLACED, by);
        file->path = workflow_intern(replay->workflow, path);
    }
}

static void replay_touch(Replay *replay, File *file, const struct trace_event *row)
{
    const FileState *state = state_of(replay, file);
    Stamp found = {file->stamp.size, g_ascii_strtoll(row->text, NULL, 10)};
    Leeway leeway = touch_leeway_in_run(replay->managed, replay->workflow, state->last_writer);
    /* A touch must not hide an edit before it. */
    if (!state->writers && stamp_fits(file->stamp, found, leeway))
        file->stamp.mtime = row->number;
}

static void replay_event_on(Replay *replay, const char *host, const struct trace_event *row,
                            Step *by)
{
    File *file = file_at(replay, host, row->path);
    if (row->kind == TRACE_EVENT_FILE_RENAME) {
        replay_rename(replay, host, row, by);
    } else if (file && row->kind == TRACE_EVENT_FILE_LINK) {
        note_alteration(replay, file, row->path, by);
        assign_path(replay, host, row->text, file, FATE_REPLACED, by);
        file->path = workflow_intern(replay->workflow, row->text);
    } else if (file && row->kind == TRACE_EVENT_FILE_REMOVE) {
        assign_path(replay, host, row->path, NULL, FATE_REMOVED, by);
    } else if (file && row->kind == TRACE_EVENT_FILE_RESIZE) {
        note_alteration(replay, file, row->path, by);
        file->stamp.size = -1;
    } else if (file && row->kind == TRACE_EVENT_FILE_TOUCH) {
        replay_touch(replay, file, row);
    }
}

static void replay_event(Replay *replay, const Recording *recording, const struct trace_event *row)
{
    const Process *process = recording->process;
    Step *by = recording_step(recording, row->task);
    if (row->kind == TRACE_EVENT_DOCUMENT) {
        File *file = workflow_file_at(replay->workflow, row->path, process, replay->now);
        Document document = {row->path, row->text, file, replay->now, row->number > 0};
        g_array_append_val(replay->workflow->documents, document);
        return;
    }
    /* The event does not say which disk it was on, so it acts on every one that the process sees.
     */
    replay_event_on(replay, NULL, row, by);
    replay_event_on(replay, process->host, row, by);
    if (process->machine != process->host && !file_at(replay, process->host, row->text))
        replay_event_on(replay, process->machine, row, by);
}

static GArray *list_moments(const Workflow *workflow)
{
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    FOR_EACH (Recording, recording, workflow->recordings) {
        FOR_EACH (Opening, opening, recording->process->openings) {
            g_array_append_vals(moments,
                                &(Moment){opening->opened, recording, opening, MOMENT_OPEN}, 1);
            if (opening->mode & TRACE_MODE_WRITE)
                g_array_append_vals(
                    moments, &(Moment){opening->closed, recording, opening, MOMENT_CLOSE}, 1);
        }
        FOR_EACH_VALUE (struct trace_event, row, recording->events) {
            Moment moment = {recording_time(recording, row->time), recording, row, MOMENT_EVENT};
            if ((row->kind >= TRACE_EVENT_FILE_RENAME && row->kind <= TRACE_EVENT_DOCUMENT) ||
                row->kind == TRACE_EVENT_FILE_TOUCH)
                g_array_append_val(moments, moment);
        }
    }
    moments_sort(moments);
    return moments;
}

static void state_clear(void *pointer)
{
    g_clear_pointer(&((FileState *)pointer)->co_creators, g_hash_table_unref);
}

static void settle_file(const Replay *replay, File *file, const char *retimed)
{
    FOR_EACH (Opening, opening, file->openings)
        if (opening->whole && opening->whole->file != file)
            file->whole = opening->whole->file;
    file->leeway = retimed && g_str_has_prefix(file->path, retimed)
                       ? (Leeway){INT64_MIN, INT64_MAX}
                       : touch_leeway_on_disk(replay->managed, replay->workflow,
                                              state_of(replay, file)->last_writer);
}

void ingest_identify_files(Workflow *workflow, const char *retimed)
{
    g_autoptr(GHashTable) managed = managed_new();
    g_autoptr(GTree) names = names_new();
    g_autoptr(GHashTable) inodes = inodes_new();
    g_autoptr(GHashTable) disk_owners =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) states = g_array_new(FALSE, TRUE, sizeof(FileState));
    g_array_set_clear_func(states, state_clear);
    Replay replay = {workflow, names, inodes, managed, disk_owners, states, 0};

    g_autoptr(GArray) moments = list_moments(workflow);
    FOR_EACH_VALUE (Moment, moment, moments) {
        replay.now = moment->time;
        if (moment->kind == MOMENT_OPEN)
            replay_open(&replay, moment->row);
        else if (moment->kind == MOMENT_CLOSE)
            replay_close(&replay, moment->row);
        else
            replay_event(&replay, moment->recording, moment->row);
    }
    FOR_EACH (File, file, workflow->files)
        settle_file(&replay, file, retimed);
    inodes_find_copied(workflow->files);
}
