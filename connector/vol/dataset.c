/* A dataset's life: create, open, close. */
#include "dataset.h"
#include "upkeep.h"
#include "virtual.h"

#include "trace/hot.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Without a token, a dataset shares with no other handle. */
static struct dataset_object *share(const struct place *place)
{
    struct table *open = &place->file->datasets;
    struct dataset_object *shared = place->token ? table_get(open, place->token) : NULL;
    if (!shared) {
        shared = malloc(sizeof *shared);
        if (!shared || (place->token && !table_put(open, place->token, shared))) {
            free(shared);
            return NULL;
        }
        memset(shared, 0, offsetof(struct dataset_object, extent));
        shared->rank = -1;
    }
    shared->holders++;
    return shared;
}

struct dataset *dataset_new(struct connector *connector, void *object, hid_t transfer_list,
                            enum place_detail naming)
{
    struct place place;
    if (!place_of(connector, object, H5I_DATASET, transfer_list, naming, &place))
        return NULL;
    struct dataset *dataset = malloc(sizeof *dataset);
    struct dataset_object *shared = dataset ? share(&place) : NULL;
    if (!shared) {
        free(dataset);
        place_release(connector, &place);
        warn_out_of_memory();
        return NULL;
    }
    memset(dataset, 0, offsetof(struct dataset, chunk));
    dataset->object = object;
    dataset->place = place;
    dataset->shared = shared;
    dataset->pid = place.file->pid;
    dataset->unnamed = !place.path;
    return dataset;
}

void dataset_free(struct connector *connector, struct dataset *dataset)
{
    if (!dataset)
        return;
    if (!--dataset->shared->holders) {
        if (dataset->place.token)
            table_remove(&dataset->place.file->datasets, dataset->place.token);
        free(dataset->shared);
    }
    dayu_record_settle(dataset->row, dataset->epoch);
    virtual_layout_free(dataset->virtual);
    place_release(connector, &dataset->place);
    free(dataset);
}

static struct dataset *track(struct connector *connector, void *object, hid_t transfer_list,
                             enum place_detail naming, int64_t began)
{
    int64_t busy = dayu_record_now() - began;
    dataset_free(connector, table_remove(&connector->datasets, (uintptr_t)object));
    struct dataset *dataset = dataset_new(connector, object, transfer_list, naming);
    if (!dataset)
        return NULL;
    if (!table_put(&connector->datasets, (uintptr_t)object, dataset)) {
        dataset_free(connector, dataset);
        warn_out_of_memory();
        return NULL;
    }
    /* Behind an external link, the file opens during this call. */
    int64_t file_opened = dataset->place.file->opened;
    dataset->opened = file_opened > began && file_opened <= began + busy ? file_opened : began;
    dataset->busy = busy - (dataset->opened - began);
    dataset->stack = dayu_record_stack();
    return dataset;
}

HOT_CODE struct dataset *dataset_find(struct connector *connector, void *object,
                                      hid_t transfer_list)
{
    struct dataset *dataset = table_get(&connector->datasets, (uintptr_t)object);
    if (!dataset) {
        int error = errno;
        dataset = track(connector, object, transfer_list, PLACE_PATH, dayu_record_now());
        dataset_forget_extent(dataset);
        errno = error;
    }
    return dataset;
}

static void track_opened(struct connector *connector, void *object, hid_t transfer_list,
                         enum place_detail naming, int64_t began)
{
    int error = errno;
    struct dataset *dataset = track(connector, object, transfer_list, naming, began);
    /* Under MPI, reading the header may be collective. An open is then too; a read is not. */
    if (dataset && (dataset->place.file->kind == DRIVER_MPI || !dataset->place.file->driver))
        dataset_describe(connector, dataset, NULL, transfer_list);
    errno = error;
}

static void *on_create(void *parent, const H5VL_loc_params_t *location, const char *name,
                       hid_t link_list, hid_t type, hid_t space, hid_t creation_list,
                       hid_t access_list, hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *object =
        connector->under.dataset_cls.create(parent, location, name, link_list, type, space,
                                            creation_list, access_list, transfer_list, request);
    if (!object)
        return NULL;

    int error = errno;
    struct dataset *dataset =
        track(connector, object, transfer_list, name ? PLACE_PATH : PLACE_NO_PATH, began);
    if (dataset) {
        dataset->created = true;
        dataset->unnamed = false;
        dataset_describe(connector, dataset, &(struct creation){type, space, creation_list},
                         transfer_list);
        virtual_record_creation(connector, dataset, transfer_list);
    }
    errno = error;
    return object;
}

static void *on_open(void *parent, const H5VL_loc_params_t *location, const char *name,
                     hid_t access_list, hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *object = connector->under.dataset_cls.open(parent, location, name, access_list,
                                                     transfer_list, request);
    if (object)
        track_opened(connector, object, transfer_list, PLACE_PATH, began);
    return object;
}

static void *on_open_object(void *parent, const H5VL_loc_params_t *location, H5I_type_t *type,
                            hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *object = connector->under.object_cls.open(parent, location, type, transfer_list, request);
    if (object && *type == H5I_DATASET) {
        /* Asked for the path of such an object, HDF5 would search the whole file. */
        bool by_token = location->type == H5VL_OBJECT_BY_TOKEN;
        track_opened(connector, object, transfer_list, by_token ? PLACE_NO_PATH : PLACE_PATH,
                     began);
    } else if (object && *type == H5I_GROUP) {
        upkeep_record_lookup(connector, object, H5I_GROUP, transfer_list, began);
    }
    return object;
}

/* Programs ask for the dataspace before most transfers, which saves asking again. A virtual
 * dataset's extent changes in this very call. */
HOT_CODE static herr_t on_get(void *object, H5VL_dataset_get_args_t *arguments, hid_t transfer_list,
                              void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    herr_t status = connector->under.dataset_cls.get(object, arguments, transfer_list, request);
    if (status < 0 || arguments->op_type != H5VL_DATASET_GET_SPACE || request)
        return status;
    struct dataset *dataset = dataset_find(connector, object, transfer_list);
    if (dataset && (dataset->shared->rank < 0 || dataset->layout == TRACE_LAYOUT_UNKNOWN ||
                    dataset->layout == TRACE_LAYOUT_VIRTUAL))
        dataset_take_extent(connector, dataset, arguments->args.get_space.space_id);
    return status;
}

static herr_t on_close(void *object, hid_t transfer_list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct dataset *dataset = table_remove(&connector->datasets, (uintptr_t)object);
    if (!dataset)
        return connector->under.dataset_cls.close(object, transfer_list, request);

    /* The file may close with the dataset, and the row must precede that. */
    int error = errno;
    if (!dataset->has_row && !file_is_parents(dataset->place.file))
        dataset_append(connector, dataset, &(struct trace_dataset){0});
    errno = error;

    int64_t began = dayu_record_now();
    herr_t status = connector->under.dataset_cls.close(object, transfer_list, request);
    error = errno;
    if (dataset->row && dataset->epoch == dayu_record_epoch) {
        dataset->row->closed = dayu_record_now();
        dataset->row->busy += dataset->row->closed - began;
    }
    dataset_free(connector, dataset);
    errno = error;
    return status;
}

void observe_datasets(H5VL_class_t *class)
{
    if (class->dataset_cls.create)
        class->dataset_cls.create = on_create;
    if (class->dataset_cls.open)
        class->dataset_cls.open = on_open;
    if (class->object_cls.open)
        class->object_cls.open = on_open_object;
    if (class->dataset_cls.get)
        class->dataset_cls.get = on_get;
    if (class->dataset_cls.close)
        class->dataset_cls.close = on_close;
}
