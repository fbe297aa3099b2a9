#include "files.h"

#include "record/stripes.h"
#include "trace/hot.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

HOT_CODE struct files *files_of(int copy)
{
    HOT_DATA static struct files all[HDF5_MAX_COPIES];
    return &all[copy];
}

void warn_out_of_memory(void)
{
    dayu_record_fault(DAYU_FAULT_LOSSY, "out of memory: some HDF5 operations are not recorded");
}

struct open_file *file_new(const char *path, unsigned flags)
{
    struct open_file *file = calloc(1, sizeof *file);
    if (!file || !(file->path = strdup(path))) {
        free(file);
        warn_out_of_memory();
        return NULL;
    }
    file->descriptor = -1;
    file->holders = 1;
    file->opened = dayu_record_now();
    file->mode = TRACE_MODE_READ;
    if (flags & HDF5_READ_WRITE)
        file->mode |= TRACE_MODE_WRITE;
    if (flags & (HDF5_CREATE | HDF5_TRUNCATE | HDF5_EXCLUSIVE))
        file->mode |= TRACE_MODE_WRITE | TRACE_MODE_FRESH;
    return file;
}

struct open_file *file_hold(struct open_file *file)
{
    if (file)
        file->holders++;
    return file;
}

void file_release(struct files *files, struct open_file *file)
{
    if (!file || --file->holders)
        return;
    if (!file->driver) /* no hook will see it close */
        file_stamp(files, file);
    dayu_record_settle(file->row, file->epoch);
    if (file->number && table_get(&files->by_number, file->number) == file)
        table_remove(&files->by_number, file->number);
    file_release(files, file->whole);
    table_clear(&file->heaps, free);
    table_clear(&file->datasets, NULL);
    table_clear(&file->names, free);
    free(file->mount_point);
    free(file->path);
    free(file);
}

void file_set_number(struct files *files, struct open_file *file, unsigned long number)
{
    if (file->number || !number)
        return;
    file->number = number;
    table_remove(&files->by_number, number);
    if (!table_put(&files->by_number, number, file))
        warn_out_of_memory();
}

struct open_file *file_find(struct files *files, unsigned long number)
{
    struct open_file *found = table_get(&files->by_number, number);
    /* A file is missing only until its first request. */
    for (size_t i = 0; !found && i < files->by_handle.capacity; i++) {
        struct open_file *file = files->by_handle.slots[i].value;
        if (file && file->handle->fileno == number) {
            file_set_number(files, file, number);
            found = file;
        }
    }
    return found;
}

int32_t file_describe(struct files *files, struct open_file *file)
{
    bool is_default = !file->driver || strcmp(file->driver->name, "sec2") == 0;
    struct trace_file row = {
        .path = file->path,
        .driver = is_default ? NULL : file->driver->name,
        .opened = file->opened,
        .whole = file->whole ? file_id(files, file->whole) : 0,
        .layer = TRACE_LAYER_HDF5,
        .mode = file->mode,
        .ranks = file->ranks,
        .mpi = file->mpi,
    };
    if (file->pid) {
        row.mode = (row.mode & ~TRACE_MODE_FRESH) | TRACE_MODE_INHERITED;
        row.opened = dayu_record_now();
    }
    if (file->handle)
        file_set_number(files, file, file->handle->fileno);
    const struct trace_process *process = dayu_record_process();
    file->pid = process ? process->pid : getpid();
    file->epoch = dayu_record_epoch;
    file->row = dayu_record_file_open(&row, file->descriptor, file->is_pinned);
    file->id = file->row ? file->row->id : 0;
    return file->id;
}

bool file_is_parents(const struct open_file *file)
{
    return file->pid && file->epoch != dayu_record_epoch && file->pid != getpid();
}

/* Stripes matter where ranks share a file, and one of them can tell. */
static bool speaks_for_ranks(const struct open_file *file)
{
    if (file->ranks > 1)
        return file->rank == 0;
    const struct trace_process *process = dayu_record_process();
    return process && process->rank == 0;
}

/* H5Fis_accessible, or an opening that failed: HDF5 only looked for its signature. */
static bool is_probe(const struct open_file *file)
{
    return file->longest_read && file->longest_read <= TRACE_HDF5_SIGNATURE_BYTES &&
           !file->observed && !file->whole && !(file->mode & TRACE_MODE_FRESH);
}

void file_stamp(struct files *files, struct open_file *file)
{
    bool was_used = file->pid || (file->mode & TRACE_MODE_FRESH);
    if (!was_used || file_is_parents(file) || !file_id(files, file))
        return;
    if (is_probe(file))
        file->row->mode |= TRACE_MODE_PROBE;
    dayu_record_file_close(file->row, file->descriptor, file->path);
    if (!(file->row->mode & TRACE_MODE_LOCAL) && speaks_for_ranks(file))
        dayu_record_stripes(file->row, file->path);
}
