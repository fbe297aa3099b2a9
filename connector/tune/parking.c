/* A parked file is one that only its keeper has open. It has no descriptor and so no lock, and it
 * equals no file, so HDF5 takes it for closed. When the program opens the same file in the same way
 * again, HDF5 opens a descriptor and compares it with those of its open files: that comparison
 * revives the parked one, if nothing has changed. */
#include "tuner.h"

#include "driver/handover.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define FILE_SIZE (640 << 10) /* most of it is the metadata cache's hash table */
#define METADATA_GROWTH 10    /* in memory, over the size on disk by which HDF5 counts */
#define ACCESS_LIST_SIZE (4 << 10)

static int *descriptor_of(const struct tuner *tuner, const H5FD_t *handle)
{
    void *descriptor = NULL;
    tuner->driver->get_handle((H5FD_t *)handle, H5P_DEFAULT, &descriptor);
    return descriptor;
}

/* HDF5 follows links to other files from the folder by which a file was first opened. */
static bool full_path(const char *name, char path[PATH_MAX])
{
    *path = '\0';
    if (*name != '/' && !getcwd(path, PATH_MAX))
        return false;
    size_t length = strlen(path);
    return (size_t)snprintf(path + length, PATH_MAX - length, "/%s", name) < PATH_MAX - length;
}

/* These hold other files open, or memory that cannot be counted. */
static bool holds_more(const struct hdf5 *hdf5, hid_t access_list)
{
    unsigned linked_files = 1;
    size_t page_buffer = 1;
    hbool_t logs = true;
    hdf5->H5Pget_elink_file_cache_size(access_list, &linked_files);
    hdf5->H5Pget_page_buffer_size(access_list, &page_buffer, NULL, NULL);
    hdf5->H5Pget_mdc_log_options(access_list, &logs, NULL, NULL, NULL);
    return linked_files || page_buffer || logs;
}

void parking_prepare(struct tuned_file *file, void *object, const struct file_request *request)
{
    struct tuner *tuner = file->tuner;
    const struct hdf5 *hdf5 = tuner->hdf5;
    char path[PATH_MAX];
    if (!full_path(request->name, path) || holds_more(hdf5, request->access_list) ||
        (!file->path &&
         !budget_take(&tuner->notes, &file->note, ACCESS_LIST_SIZE + PATH_MAX, BUDGET_ANY_TIME)))
        return;
    free(file->path);
    file->path = strdup(path);
    if (file->access_list > 0)
        hdf5->H5Pclose(file->access_list);
    file->access_list = hdf5->H5Pcopy(request->access_list);
    file->locked = request->locked == file->opening->handle;
    file->may_park = file->path && file->access_list > 0 && tuned_file_keep(file, object);
}

static size_t parked_size(const struct tuned_file *file)
{
    size_t metadata = 0;
    H5VL_native_file_optional_args_t answer = {.get_mdc_size = {.cur_size = &metadata}};
    H5VL_optional_args_t question = {H5VL_NATIVE_FILE_GET_MDC_SIZE, &answer};
    file->tuner->native.file_cls.optional(file->keeper, &question, H5P_DEFAULT, NULL);
    return FILE_SIZE + METADATA_GROWTH * metadata;
}

/* Chunks without a filter can be changed through a mapping, which need not change the stamp. */
static void close_unfiltered_twins(struct tuned_file *file)
{
    for (struct tuned_dataset *dataset = LIST_FIRST(&file->twinned), *next; dataset;
         dataset = next) {
        next = LIST_NEXT(dataset, link);
        if (!dataset->filtered)
            twin_close(dataset);
    }
}

bool parking_begin(struct tuned_file *file)
{
    struct tuner *tuner = file->tuner;
    if (!file->may_park || tuner->sharing.H5F_get_nrefs(file->keeper) != 1)
        return false;
    close_unfiltered_twins(file);
    budget_return(&tuner->caches, &file->parking);
    if (!budget_take(&tuner->caches, &file->parking, parked_size(file), file->parking.used))
        return false;

    file->parked = file->opening->handle;
    handover_suspend(tuner->files, file->opening);
    int *descriptor = descriptor_of(tuner, file->parked);
    file->position = lseek(*descriptor, 0, SEEK_CUR); /* a driver without pread relies on it */
    close(*descriptor);
    *descriptor = -1;
    return true;
}

bool parking_end(struct tuned_file *file)
{
    dayu_record_hide_begin();
    int descriptor = open("/", O_PATH | O_CLOEXEC);
    dayu_record_hide_end();
    if (descriptor < 0)
        return false;
    *descriptor_of(file->tuner, file->parked) = descriptor;
    file->parked = NULL;
    return true;
}

static bool is_asked_for(const struct tuned_file *file, const struct file_request *request)
{
    char path[PATH_MAX];
    return full_path(request->name, path) && strcmp(path, file->path) == 0 &&
           file->tuner->hdf5->H5Pequal(request->access_list, file->access_list) > 0;
}

/* A lock that is refused is left for HDF5 to try again, and to report. */
static bool revive(struct tuner *tuner, const H5FD_t *parked, const H5FD_t *opened)
{
    struct stamp stamp;
    int descriptor = *descriptor_of(tuner, opened);
    struct tuned_file *file =
        stamp_take(descriptor, &stamp) ? tuned_file_find(tuner, &stamp) : NULL;
    if (!file || file->parked != parked || !is_asked_for(file, tuner->request))
        return false;
    if (file->locked && flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno != ENOSYS)
        return false;
    /* A writer may have been at work until the lock was taken. */
    if (!stamp_take(descriptor, &stamp) || !stamp_equal(&stamp, &file->stamp))
        return false;
    int copy = fcntl(descriptor, F_DUPFD, 0);
    if (copy < 0)
        return false;
    if (file->position > 0)
        lseek(copy, file->position, SEEK_SET);

    *descriptor_of(tuner, parked) = copy;
    file->parked->fileno = opened->fileno;
    handover_resume(tuner->files, file->parked, (H5FD_t *)opened, copy);
    file->parked = NULL;
    tuner->request->revived = file;
    return true;
}

static int on_compare(const H5FD_t *known, const H5FD_t *opened)
{
    struct tuner *tuner = CALLING_TUNER();
    int order = tuner->driver->cmp(known, opened);
    if (order || *descriptor_of(tuner, known) >= 0)
        return order;
    int error = errno;
    order = tuner->request && revive(tuner, known, opened) ? 0 : -1;
    errno = error;
    return order;
}

static herr_t on_lock(H5FD_t *handle, hbool_t for_writing)
{
    struct tuner *tuner = CALLING_TUNER();
    if (tuner->request)
        tuner->request->locked = handle;
    return tuner->driver->lock(handle, for_writing);
}

void parking_hook(struct tuner *tuner, const struct open_file *opening)
{
    H5FD_class_t *class = (H5FD_class_t *)opening->handle->cls;
    tuner->driver = opening->driver;
    class->cmp = on_compare;
    class->lock = on_lock;
}
