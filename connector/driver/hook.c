#include "hook.h"
#include "mpio.h"

#include "hdf5/internals.h"
#include "trace/hot.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct driver {
    H5FD_class_t original;
    enum driver_kind kind;
};

static enum driver_kind kind_of(const char *name)
{
    static const struct {
        const char *name;
        enum driver_kind kind;
    } kinds[] = {
        {"sec2", DRIVER_POSIX},       {"log", DRIVER_POSIX},       {"direct", DRIVER_POSIX},
        {"family", DRIVER_COMPOSITE}, {"multi", DRIVER_COMPOSITE}, {"splitter", DRIVER_COMPOSITE},
        {"onion", DRIVER_COMPOSITE},  {"core", DRIVER_CORE},       {"stdio", DRIVER_STDIO},
        {"mpio", DRIVER_MPI},         {"fileobj", DRIVER_PYTHON}};

    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(name, kinds[i].name) == 0)
            return kinds[i].kind;
    return DRIVER_OTHER;
}

/* By the name's address, which outlasts H5close and is shared by any copy of a hooked class. */
static struct driver *driver_of(struct files *files, const H5FD_class_t *class)
{
    return table_get(&files->drivers, (uintptr_t) class->name);
}

HOT_CODE const H5FD_class_t *hook_original(struct files *files, const H5FD_t *handle,
                                           struct open_file **file)
{
    *file = table_get(&files->by_handle, (uintptr_t)handle);
    return *file ? (*file)->driver : &driver_of(files, handle->cls)->original;
}

static bool set_path(struct open_file *file, const char *path, size_t length)
{
    char *copy = strndup(path, length);
    if (copy) {
        free(file->path);
        file->path = copy;
    }
    return copy;
}

void hook_pin_path(struct open_file *file)
{
    char resolved[PATH_MAX];
    file->is_pinned =
        dayu_record_resolve(file->path, resolved) && set_path(file, resolved, sizeof resolved);
}

/* The core driver loads and stores whole files, with no request for a hook to see. */
static void examine_core(struct open_file *file)
{
    unsigned long features = 0;
    file->driver->query(file->handle, &features);
    if (!(features & H5FD_FEAT_POSIX_COMPAT_HANDLE)) {
        if ((file->mode & TRACE_MODE_FRESH) || access(file->path, F_OK) != 0) {
            file->mode |= TRACE_MODE_MEMORY;
            return;
        }
        file->mode = TRACE_MODE_READ;
        file->discards_writes = true;
    }
    struct trace_process *process = dayu_record_process();
    if (process)
        process->no_offsets = 1;
}

/* h5py names such a file by the object's repr, as in <_io.FileIO name='data.h5' mode='rb'>. A name
 * that holds a single quote stands in double ones. */
static void examine_python(struct open_file *file)
{
    const char *label = strstr(file->path, " name=");
    const char *quote = label ? label + strlen(" name=") : "";
    const char *end = *quote == '\'' || *quote == '"' ? strchr(quote + 1, *quote) : NULL;
    if (end)
        set_path(file, quote + 1, end - quote - 1);
    if (!end || access(file->path, F_OK) != 0)
        file->mode |= TRACE_MODE_MEMORY;
}

/* ROMIO takes a name such as lustre:/scratch/out.h5 for a file system and a path. */
static void drop_prefix(struct open_file *file)
{
    const char *colon = strchr(file->path, ':');
    if (colon && access(file->path, F_OK) != 0 && access(colon + 1, F_OK) == 0)
        set_path(file, colon + 1, PATH_MAX);
}

static void examine(struct files *files, struct open_file *file, hid_t access_list)
{
    void *descriptor = NULL;
    if (file->kind == DRIVER_POSIX &&
        file->driver->get_handle(file->handle, access_list, &descriptor) >= 0) {
        file->descriptor = *(int *)descriptor;
        return;
    }
    if (file->kind == DRIVER_CORE) {
        examine_core(file);
    } else if (file->kind == DRIVER_PYTHON) {
        examine_python(file);
    } else if (file->kind == DRIVER_MPI) {
        drop_prefix(file);
        mpio_examine(files, file, access_list);
    }
    if (!(file->mode & TRACE_MODE_MEMORY))
        hook_pin_path(file);
}

static void adopt(struct files *files, struct open_file *file, H5FD_t *handle, hid_t access_list)
{
    file->handle = handle;
    if (!table_put(&files->by_handle, (uintptr_t)handle, file)) {
        warn_out_of_memory();
        file_release(files, file);
        return;
    }
    examine(files, file, access_list);
    if (file->whole && file->whole->kind == DRIVER_OTHER)
        file->whole->kind = DRIVER_COMPOSITE;
}

static H5FD_t *on_open(const char *name, unsigned flags, hid_t access_list, haddr_t limit)
{
    struct files *files = files_of(HDF5_CALLER());
    int error = errno;
    const struct driver *driver = driver_of(files, hdf5_driver_of(files->hdf5, access_list));
    struct open_file *opener = files->opener, *file = file_new(name ? name : "", flags);
    if (file) {
        file->driver = &driver->original;
        file->kind = driver->kind;
        file->whole = file_hold(opener && opener->whole ? opener->whole : opener);
    }

    files->opener = file;
    dayu_record_hide_begin();
    struct mpio_call beneath;
    mpio_call_begin(&beneath, files, file, TRACE_METADATA);
    errno = error;
    H5FD_t *handle = driver->original.open(name, flags, access_list, limit);
    error = errno;
    mpio_call_end(&beneath);
    dayu_record_hide_end();
    files->opener = opener;

    if (file && handle) {
        adopt(files, file, handle, access_list);
    } else if (file) {
        if (file->pid) /* a member that did open gave it a row */
            file_stamp(files, file);
        file_release(files, file);
    }
    errno = error;
    return handle;
}

static herr_t on_close(H5FD_t *handle)
{
    struct files *files = files_of(HDF5_CALLER());
    struct open_file *file;
    const H5FD_class_t *original = hook_original(files, handle, &file);
    if (!file)
        return original->close(handle);

    /* A descriptor follows a renamed file. Other drivers may still write while they close. */
    int error = errno;
    bool has_descriptor = file->descriptor >= 0;
    if (has_descriptor)
        file_stamp(files, file);
    table_remove(&files->by_handle, (uintptr_t)handle);
    file->handle = NULL;
    file->descriptor = -1;

    dayu_record_hide_begin();
    errno = error;
    herr_t status = original->close(handle);
    error = errno;
    dayu_record_hide_end();

    if (!has_descriptor)
        file_stamp(files, file);
    file_release(files, file);
    errno = error;
    return status;
}

/* A family opens members as it grows. */
static herr_t on_set_end(H5FD_t *handle, H5FD_mem_t type, haddr_t end)
{
    struct files *files = files_of(HDF5_CALLER());
    struct open_file *opener = files->opener;
    herr_t status = hook_original(files, handle, &files->opener)->set_eoa(handle, type, end);
    files->opener = opener;
    return status;
}

/* A multi file opens the members that its superblock names. */
static herr_t on_decode(H5FD_t *handle, const char *name, const unsigned char *block)
{
    struct files *files = files_of(HDF5_CALLER());
    struct open_file *opener = files->opener;
    herr_t status = hook_original(files, handle, &files->opener)->sb_decode(handle, name, block);
    files->opener = opener;
    return status;
}

static int hook_driver(void *object, hid_t id, void *data)
{
    (void)id;
    H5FD_class_t *class = object;
    struct files *files = data;
    if (class->open == on_open || class->version != H5FD_CLASS_VERSION || !class->name)
        return 0;

    struct driver *driver = driver_of(files, class);
    if (!driver) {
        driver = malloc(sizeof *driver);
        if (!driver || !table_put(&files->drivers, (uintptr_t) class->name, driver)) {
            free(driver);
            return 0;
        }
    }
    *driver = (struct driver){*class, kind_of(class->name)};
    class->open = on_open;
    class->close = on_close;
    if (driver->kind == DRIVER_COMPOSITE) {
        class->set_eoa = on_set_end;
        if (class->sb_decode)
            class->sb_decode = on_decode;
    }
    if (driver->kind != DRIVER_CORE)
        hook_requests(class);
    return 0;
}

void hook_drivers(struct files *files)
{
    if (files->hdf5->has_internals)
        hdf5_each_driver(files->hdf5, hook_driver, files);
}
