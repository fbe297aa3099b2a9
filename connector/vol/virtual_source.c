#include "virtual_source.h"

#include "hdf5/internals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SWMR_READ 0x40 /* H5F_ACC_SWMR_READ, whose macro calls the library */

bool source_own_path(const struct open_file *file, char path[PATH_MAX])
{
    /* The program may have changed its directory since it opened the file. */
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
    return (file->descriptor >= 0 && realpath(link, path)) || dayu_record_resolve(file->path, path);
}

static bool exists_in(const char *folder, size_t length, const char *name, char path[PATH_MAX])
{
    char joined[PATH_MAX];
    int needed =
        snprintf(joined, sizeof joined, "%.*s%s%s", (int)length, folder, length ? "/" : "", name);
    return needed < PATH_MAX && realpath(joined, path);
}

static bool exists_beside(const char *file, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(file, '/');
    return exists_in(file, slash ? slash - file + 1 : 0, name, path);
}

static bool exists_under_variable(const char *variable, const char *name, char path[PATH_MAX])
{
    for (const char *at = getenv(variable); at && *at;) {
        size_t length = strchrnul(at, ':') - at;
        if (length && exists_in(at, length, name, path))
            return true;
        at += length ? length : 1;
    }
    return false;
}

bool source_find_file(const struct open_file *view, const char *variable, const char *prefix,
                      const char *name, char path[PATH_MAX])
{
    if (*name == '/' && realpath(name, path))
        return true;
    if (*name == '/')
        name = strrchr(name, '/') + 1;
    if (exists_under_variable(variable, name, path) ||
        (prefix && exists_in(prefix, strlen(prefix), name, path)))
        return true;

    /* Beside the view by the name that opened it, in the working directory, and beside the view
     * once symbolic links are followed. */
    char real[PATH_MAX], named[PATH_MAX];
    if (!source_own_path(view, real))
        return false;
    bool name_holds = realpath(view->path, named) && strcmp(named, real) == 0;
    return exists_beside(name_holds ? view->path : real, name, path) || realpath(name, path) ||
           exists_beside(real, name, path);
}

static bool is_same_file(const struct open_file *file, const struct stat *wanted)
{
    if (file->row && file->epoch == dayu_record_epoch)
        return file->row->inode == (int64_t)wanted->st_ino &&
               file->row->device == (int64_t)wanted->st_dev;
    struct stat status;
    return fstat(file->descriptor, &status) == 0 && status.st_ino == wanted->st_ino &&
           status.st_dev == wanted->st_dev;
}

/* The mode in which HDF5 has the file open, or 0. */
static int open_mode(const struct files *files, const char *path)
{
    struct stat wanted;
    int mode = 0;
    if (stat(path, &wanted) != 0)
        return 0;
    for (size_t i = 0; i < files->by_handle.capacity; i++) {
        const struct open_file *file = files->by_handle.slots[i].value;
        if (file && is_same_file(file, &wanted))
            mode |= file->mode;
    }
    return mode;
}

/* With the view's own settings, as HDF5 has just done. Returns whether it could try in silence. */
static bool open_like_view(struct connector *connector, struct dataset *view, const char *path,
                           hid_t transfer_list, hid_t *file)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    struct hdf5_identity identity;
    unsigned intent = 0, handler_is_modern = 0;
    H5E_auto2_t handler = NULL;
    void *data = NULL;
    H5VL_file_get_args_t flags = {H5VL_FILE_GET_INTENT, {.get_intent = {&intent}}};
    H5VL_file_get_args_t list = {H5VL_FILE_GET_FAPL, {.get_fapl = {H5I_INVALID_HID}}};
    if (hdf5->H5Eauto_is_v2(H5E_DEFAULT, &handler_is_modern) < 0 || !handler_is_modern ||
        hdf5->H5Eget_auto2(H5E_DEFAULT, &handler, &data) < 0 ||
        !hdf5_identify(hdf5, view->object, H5I_DATASET, &identity) ||
        connector->under.file_cls.get(identity.file, &flags, transfer_list, NULL) < 0 ||
        connector->under.file_cls.get(identity.file, &list, transfer_list, NULL) < 0)
        return false;

    hid_t access_list = list.args.get_fapl.fapl_id;
    hdf5->H5Pset_fclose_degree(access_list, H5F_CLOSE_WEAK);
    hdf5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    *file = hdf5->H5Fopen(path, intent & SWMR_READ, access_list);
    hdf5->H5Eset_auto2(H5E_DEFAULT, handler, data);
    hdf5->H5Pclose(access_list);
    return true;
}

/* Asking a virtual dataset for its dataspace can change its extent; its mappings have a copy. */
static hid_t ask_space(struct connector *connector, struct dataset *dataset, hid_t creation_list,
                       hid_t transfer_list)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    size_t count = 0;
    if (hdf5->H5Pget_layout(creation_list) == H5D_VIRTUAL &&
        hdf5->H5Pget_virtual_count(creation_list, &count) >= 0 && count)
        return hdf5->H5Pget_virtual_vspace(creation_list, 0);
    return dataset_ask(connector, dataset, H5VL_DATASET_GET_SPACE, transfer_list);
}

static void describe_source(struct connector *connector, struct dataset *dataset,
                            hid_t transfer_list)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    struct creation ids = {
        .list = dataset_ask(connector, dataset, H5VL_DATASET_GET_DCPL, transfer_list)};
    if (ids.list < 0)
        return;
    ids.type = dataset_ask(connector, dataset, H5VL_DATASET_GET_TYPE, transfer_list);
    ids.space = ask_space(connector, dataset, ids.list, transfer_list);
    dataset->opened = dayu_record_now();
    if (ids.type >= 0 && ids.space >= 0)
        dataset_describe(connector, dataset, &ids, transfer_list);
    if (dataset->row)
        dataset->row->closed = dayu_record_now();
    if (ids.type >= 0)
        hdf5->H5Tclose(ids.type);
    if (ids.space >= 0)
        hdf5->H5Sclose(ids.space);
    hdf5->H5Pclose(ids.list);
}

static void open_dataset(struct connector *connector, struct dataset *view, const char *name,
                         hid_t transfer_list, struct source *source)
{
    H5I_type_t type = source->file < 0 ? H5I_DATASET : H5I_FILE;
    void *parent = source->file < 0 ? view->object : connector->hdf5->H5VLobject(source->file);
    hid_t access_list = dataset_ask(connector, view, H5VL_DATASET_GET_DAPL, transfer_list);
    if (access_list < 0)
        return;
    H5VL_loc_params_t location = itself(type);
    void *object = connector->under.dataset_cls.open(parent, &location, name, access_list,
                                                     transfer_list, NULL);
    connector->hdf5->H5Pclose(access_list);

    if (!object) {
        H5O_info2_t info;
        location = by_name(type, name);
        source->missing = !object_info(connector, parent, &location, transfer_list, &info) ||
                          info.type != H5O_TYPE_DATASET;
    } else if ((source->dataset = dataset_new(connector, object, transfer_list, PLACE_PATH))) {
        describe_source(connector, source->dataset, transfer_list);
    } else {
        object_close(connector, object, H5I_DATASET, transfer_list);
    }
}

struct source source_open(struct connector *connector, struct dataset *view, const char *path,
                          const char *name, hid_t transfer_list)
{
    struct source source = {.file = H5I_INVALID_HID};
    if (!connector->identifies_privately || view->place.file->kind != DRIVER_POSIX ||
        view->place.file->mount_point)
        return source;
    if (path) {
        /* Closing a second handle would flush a file that is open for writing. That HDF5 keeps
         * it open is a good sign: it closes one that lacks the dataset. */
        int mode = open_mode(connector->files, path);
        if ((mode & TRACE_MODE_WRITE) ||
            !open_like_view(connector, view, path, transfer_list, &source.file))
            return source;
        if (source.file < 0) {
            source.missing = !mode;
            return source;
        }
    }
    open_dataset(connector, view, name, transfer_list, &source);
    return source;
}

void source_close(struct connector *connector, struct source *source, hid_t transfer_list)
{
    if (source->dataset)
        object_close(connector, source->dataset->object, H5I_DATASET, transfer_list);
    dataset_free(connector, source->dataset);
    if (source->file >= 0)
        connector->hdf5->H5Fclose(source->file);
    connector->hdf5->H5Eclear2(H5E_DEFAULT);
}
