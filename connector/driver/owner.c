#include "owner.h"

#include "hdf5/internals.h"
#include "trace/hot.h"

#include <errno.h>
#include <stdlib.h>

/* Far more than HDF5's cache keeps unwritten. */
#define MOST_HEAPS 32768

struct held_request {
    struct open_file *file;
    struct trace_request row;
};

HOT_CODE static void store(struct files *files, struct open_file *file, struct trace_request *row)
{
    row->file = file_id(files, file);
    bool physical = row->level == TRACE_LEVEL_PHYSICAL;
    if (row->file)
        dayu_record_request(&file->runs[physical][row->action][row->kind], row);
}

static bool hold(struct activity *activity, struct open_file *file, const struct trace_request *row)
{
    if (activity->held_count == activity->held_room) {
        size_t room = activity->held_room ? 2 * activity->held_room : 16;
        struct held_request *grown = realloc(activity->held, room * sizeof *grown);
        if (!grown)
            return false;
        activity->held = grown;
        activity->held_room = room;
    }
    activity->held[activity->held_count++] = (struct held_request){file_hold(file), *row};
    return true;
}

void owner_note_blob(const struct activity *activity, const void *blob)
{
    struct open_file *file = activity->file;
    if (!file || !file->handle || activity->holds_requests)
        return;
    uint64_t offset = hdf5_heap_address(blob) + file->handle->base_addr;
    int64_t *owner = table_get(&file->heaps, offset);
    if (owner) {
        if (*owner != activity->token)
            *owner = 0;
        return;
    }
    if (file->heaps.count == MOST_HEAPS)
        table_clear(&file->heaps, free);
    owner = offset ? malloc(sizeof *owner) : NULL;
    if (owner && table_put(&file->heaps, offset, owner))
        *owner = activity->token;
    else
        free(owner);
}

static void store_heap(struct files *files, struct open_file *file, struct trace_request *row)
{
    int64_t *owner = table_remove(&file->heaps, row->offset);
    row->token = owner ? *owner : 0;
    row->basis = row->token ? TRACE_BASIS_OPERATION : TRACE_BASIS_NONE;
    free(owner);
    store(files, file, row);
}

/* Caches write back other objects' metadata and pages at any time. */
static bool may_be_anyones(const struct open_file *whole, const struct trace_request *row)
{
    return row->action == TRACE_WRITE &&
           (row->kind == TRACE_METADATA || (whole->page_size && row->size <= whole->page_size));
}

/* The connector need not meet a virtual dataset's source either, but that is read during a call
 * that it sees, and is never created. */
static void check_observed(const struct open_file *whole, const struct trace_request *row)
{
    if (!whole->observed && row->kind == TRACE_RAW && row->token &&
        (row->action == TRACE_READ || (whole->mode & TRACE_MODE_FRESH)))
        dayu_record_fault(DAYU_FAULT_LOSSY,
                          "the program chose another connector for %s; its datasets are not traced",
                          whole->path);
}

HOT_CODE int64_t owner_by_tag(const struct files *files)
{
    return files->passed_owner ? files->passed_owner : hdf5_current_owner(files->hdf5);
}

HOT_CODE void owner_record(struct files *files, struct open_file *file, struct trace_request *row,
                           const void *written)
{
    struct activity *activity = files->activity;
    const struct open_file *whole = file->whole ? file->whole : file;
    if (activity && activity->is_attribute && row->action == TRACE_READ)
        row->kind = TRACE_METADATA;
    if (may_be_anyones(whole, row)) {
        store(files, file, row);
        return;
    }
    /* A driver that is unknown might be given a device's memory. */
    if (written && file->kind != DRIVER_OTHER && hdf5_is_heap(written, row->size)) {
        store_heap(files, file, row);
        return;
    }

    row->token = owner_by_tag(files);
    row->basis = TRACE_BASIS_TAG;
    if (!activity)
        check_observed(whole, row);
    if (activity && row->kind == TRACE_RAW) {
        if (activity->holds_requests) {
            if (hold(activity, file, row))
                return;
            row->token = 0;
        } else if (!row->token && activity->file == whole) {
            row->token = activity->token;
            row->basis = TRACE_BASIS_OPERATION;
        }
    }
    if (!row->token)
        row->basis = TRACE_BASIS_NONE;
    store(files, file, row);
}

void owner_settle(struct files *files, struct activity *activity,
                  int64_t (*owner)(const struct trace_request *row, void *data), void *data)
{
    int error = errno;
    for (size_t i = 0; i < activity->held_count; i++) {
        struct held_request *held = &activity->held[i];
        int64_t token = owner ? owner(&held->row, data) : 0;
        if (!token || token != held->row.token)
            held->row.basis = token ? TRACE_BASIS_OPERATION : TRACE_BASIS_NONE;
        held->row.token = token;
        store(files, held->file, &held->row);
        file_release(files, held->file);
    }
    free(activity->held);
    errno = error;
}
