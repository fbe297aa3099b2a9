/* The driver hook writes a file's row. These callbacks add its time, and stand in without it. */
#include "place.h"
#include "upkeep.h"

#include "driver/hook.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static void add_busy(struct open_file *file, int64_t busy)
{
    if (file->row && file->epoch == dayu_record_epoch)
        file->row->busy += busy;
}

/* A page buffer writes pages back while HDF5 works on any other object. */
static void note_page_buffer(struct connector *connector, void *object, struct open_file *file,
                             hid_t access_list, hid_t transfer_list)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    size_t buffer_size = 0;
    if (!file->handle || !file->handle->paged_aggr ||
        hdf5->H5Pget_page_buffer_size(access_list, &buffer_size, NULL, NULL) < 0 || !buffer_size)
        return;
    H5VL_file_get_args_t question = {.op_type = H5VL_FILE_GET_FCPL};
    if (!answered(connector, connector->under.file_cls.get(object, &question, transfer_list, NULL)))
        return;
    hsize_t page_size = 0;
    hdf5->H5Pget_file_space_page_size(question.args.get_fcpl.fcpl_id, &page_size);
    hdf5->H5Pclose(question.args.get_fcpl.fcpl_id);
    file->page_size = (int64_t)page_size;
}

static int64_t begin_open(struct connector *connector)
{
    int error = errno;
    hook_drivers(connector->files);
    dayu_record_hide_begin();
    errno = error;
    return dayu_record_now();
}

static void finish_open(struct connector *connector, void *object, const char *name, unsigned flags,
                        hid_t access_list, hid_t transfer_list, int64_t began)
{
    int error = errno;
    int64_t busy = dayu_record_now() - began;
    dayu_record_hide_end();

    struct place place;
    if (object && place_of_file(connector, object, name, flags, transfer_list, &place)) {
        add_busy(place.file, busy);
        note_page_buffer(connector, object, place.file, access_list, transfer_list);
        file_release(connector->files, table_remove(&connector->open_files, (uintptr_t)object));
        if (!table_put(&connector->open_files, (uintptr_t)object, place.file))
            place_release(connector, &place);
    }
    errno = error;
}

static void *on_create(const char *name, unsigned flags, hid_t creation_list, hid_t access_list,
                       hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = begin_open(connector);
    void *object = connector->under.file_cls.create(name, flags, creation_list, access_list,
                                                    transfer_list, request);
    finish_open(connector, object, name, flags | HDF5_CREATE, access_list, transfer_list, began);
    return object;
}

static void *on_open(const char *name, unsigned flags, hid_t access_list, hid_t transfer_list,
                     void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = begin_open(connector);
    void *object = connector->under.file_cls.open(name, flags, access_list, transfer_list, request);
    finish_open(connector, object, name, flags, access_list, transfer_list, began);
    return object;
}

static herr_t on_close(void *object, hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    herr_t status = connector->under.file_cls.close(object, transfer_list, request);

    int error = errno;
    struct open_file *file = table_remove(&connector->open_files, (uintptr_t)object);
    if (file)
        add_busy(file, dayu_record_now() - began);
    file_release(connector->files, file);
    errno = error;
    return status;
}

static herr_t flush(struct connector *connector, void *object, H5VL_file_specific_args_t *arguments,
                    hid_t transfer_list, void **request)
{
    int64_t began = dayu_record_now();
    herr_t status = connector->under.file_cls.specific(object, arguments, transfer_list, request);
    if (status >= 0)
        upkeep_record_flush(connector, object, arguments->args.flush.obj_type, transfer_list,
                            began);
    return status;
}

static herr_t on_specific(void *object, H5VL_file_specific_args_t *arguments, hid_t transfer_list,
                          void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    if (arguments->op_type == H5VL_FILE_FLUSH)
        return flush(connector, object, arguments, transfer_list, request);
    bool deletes = arguments->op_type == H5VL_FILE_DELETE;
    if (!deletes && arguments->op_type != H5VL_FILE_IS_ACCESSIBLE)
        return connector->under.file_cls.specific(object, arguments, transfer_list, request);

    /* Deleting a symbolic link leaves the file. */
    int error = errno;
    char path[PATH_MAX];
    struct stat entry;
    deletes = deletes && lstat(arguments->args.del.filename, &entry) == 0 &&
              !S_ISLNK(entry.st_mode) && dayu_record_resolve(arguments->args.del.filename, path);
    errno = error;

    int64_t began = begin_open(connector);
    herr_t status = connector->under.file_cls.specific(object, arguments, transfer_list, request);
    error = errno;
    dayu_record_hide_end();
    if (deletes && status >= 0) {
        struct trace_event row = {.kind = TRACE_EVENT_FILE_REMOVE, .path = path, .time = began};
        row.busy = dayu_record_now() - began;
        row.task = dayu_record_task();
        dayu_record_append(TRACE_EVENT, &row);
    }
    errno = error;
    return status;
}

/* HDF5 names a mounted file's objects from the root of its parent; their rows must not. */
static herr_t on_group_specific(void *object, H5VL_group_specific_args_t *arguments,
                                hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct place root = {0};
    int error = errno;
    if (arguments->op_type == H5VL_GROUP_UNMOUNT)
        place_of_group(connector, object, H5I_GROUP, arguments->args.unmount.name, transfer_list,
                       PLACE_NO_PATH, &root);
    errno = error;

    herr_t status = connector->under.group_cls.specific(object, arguments, transfer_list, request);
    error = errno;
    if (status >= 0 && arguments->op_type == H5VL_GROUP_MOUNT)
        place_of_group(connector, object, H5I_GROUP, arguments->args.mount.name, transfer_list,
                       PLACE_MOUNTED_PATH, &root);
    if (status >= 0 && root.file) {
        free(root.file->mount_point);
        root.file->mount_point = root.path;
        root.path = NULL;
    }
    place_release(connector, &root);
    errno = error;
    return status;
}

void observe_files(H5VL_class_t *class)
{
    if (class->file_cls.create)
        class->file_cls.create = on_create;
    if (class->file_cls.open)
        class->file_cls.open = on_open;
    if (class->file_cls.close)
        class->file_cls.close = on_close;
    if (class->file_cls.specific)
        class->file_cls.specific = on_specific;
    if (class->group_cls.specific)
        class->group_cls.specific = on_group_specific;
}
