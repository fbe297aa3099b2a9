#include "handover.h"

void handover_suspend(struct files *files, struct open_file *file)
{
    file_stamp(files, file);
    file->pid = 0; /* as if never used, so that its close leaves no row */
    file->descriptor = -1;
}

static void assign(struct files *files, struct open_file *file, H5FD_t *handle)
{
    if (!file)
        return;
    file->handle = handle;
    if (!table_put(&files->by_handle, (uintptr_t)handle, file))
        warn_out_of_memory();
}

void handover_resume(struct files *files, H5FD_t *kept, H5FD_t *opened, int descriptor)
{
    struct open_file *ended = table_remove(&files->by_handle, (uintptr_t)kept);
    struct open_file *fresh = table_remove(&files->by_handle, (uintptr_t)opened);
    assign(files, ended, opened);
    assign(files, fresh, kept);
    if (fresh) {
        fresh->descriptor = descriptor;
        file_set_number(files, fresh, kept->fileno);
    }
}
