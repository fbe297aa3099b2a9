/* A dataset's row. */
#include "dataset.h"

#include "hdf5/description.h"
#include "hdf5/internals.h"
#include "trace/hot.h"

#include <stdlib.h>
#include <string.h>

#define SHAPE_TEXT (TRACE_MAX_RANK * 21 + 1)
#define MOST_OBJECTS_SEARCHED 10000

hid_t dataset_ask(struct connector *connector, struct dataset *dataset, H5VL_dataset_get_t what,
                  hid_t transfer_list)
{
    H5VL_dataset_get_args_t question = {.op_type = what, .args.get_type.type_id = H5I_INVALID_HID};
    if (!connector->under.dataset_cls.get ||
        !answered(connector, connector->under.dataset_cls.get(dataset->object, &question,
                                                              transfer_list, NULL)))
        return H5I_INVALID_HID;
    return question.args.get_type.type_id;
}

void dataset_take_extent(struct connector *connector, struct dataset *dataset, hid_t space)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    struct dataset_object *shared = dataset->shared;
    shared->rank = hdf5_extent(hdf5, space, shared->extent);
    shared->is_null = shared->rank == 0 && hdf5->H5Sget_simple_extent_type(space) == H5S_NULL;
}

void dataset_forget_extent(struct dataset *dataset)
{
    if (dataset) {
        dataset->shared->rank = -1;
        dataset->shared->resizes.run.row = NULL;
    }
}

HOT_CODE bool dataset_has_extent(struct connector *connector, struct dataset *dataset,
                                 hid_t transfer_list)
{
    if (dataset->shared->rank >= 0)
        return true;
    hid_t space = dataset_ask(connector, dataset, H5VL_DATASET_GET_SPACE, transfer_list);
    if (space >= 0) {
        dataset_take_extent(connector, dataset, space);
        connector->hdf5->H5Sclose(space);
    }
    return dataset->shared->rank >= 0;
}

void dataset_select_all(struct connector *connector, struct dataset *dataset, hid_t transfer_list,
                        struct selection *selection)
{
    bool known = dataset_has_extent(connector, dataset, transfer_list);
    selection_of_box(known ? dataset->shared->rank : 0, NULL, dataset->shared->extent, selection);
    if (!known || dataset->shared->is_null) {
        selection->kind = known ? SELECTION_EMPTY : SELECTION_UNKNOWN;
        selection->elements = 0;
    }
}

/* 0 unless the data is contiguous, allocated and in the file. */
static int64_t ask_address(struct connector *connector, struct dataset *dataset,
                           hid_t transfer_list)
{
    const struct open_file *file = dataset->place.file;
    haddr_t address = HADDR_UNDEF;
    H5VL_native_dataset_optional_args_t answer = {.get_offset = {&address}};
    H5VL_optional_args_t question = {H5VL_NATIVE_DATASET_GET_OFFSET, &answer};
    if (!file->handle || !connector->under.dataset_cls.optional ||
        !answered(connector, connector->under.dataset_cls.optional(dataset->object, &question,
                                                                   transfer_list, NULL)))
        return 0;
    /* HDF5 adds the user block's size to an undefined address as well. */
    return address == HADDR_UNDEF || address < file->handle->base_addr ? 0 : (int64_t)address;
}

void dataset_update_address(struct connector *connector, struct dataset *dataset,
                            hid_t transfer_list)
{
    dataset->address = ask_address(connector, dataset, transfer_list);
    dataset->lacks_address = false;
    if (dataset->row && dataset->epoch == dayu_record_epoch)
        dataset->row->address = dataset->address;
}

bool dataset_holds_offset(const struct dataset *dataset, int64_t offset)
{
    /* A member's offsets are its own. */
    if (!dataset->address || dataset->variable || dataset->shared->rank < 0 ||
        dataset->place.file->kind == DRIVER_COMPOSITE)
        return false;
    int64_t size = dataset->fixed_size;
    for (int axis = 0; axis < dataset->shared->rank; axis++)
        size *= dataset->shared->extent[axis];
    return offset >= dataset->address && offset - dataset->address < size;
}

void dataset_note_memory_type(struct connector *connector, struct dataset *dataset, hid_t type)
{
    int32_t code = describe_type_code(hdf5_type(connector->hdf5, type));
    dataset->last_memory_type = type;
    if (code != dataset->type_code && dataset->type_code && !dataset->variable && dataset->row)
        dataset->row->memory_type = code;
}

static void find_cache(struct connector *connector, struct dataset *dataset, hid_t transfer_list,
                       struct trace_dataset *row)
{
    size_t slots = 0, bytes = 0;
    hid_t list = dataset_ask(connector, dataset, H5VL_DATASET_GET_DAPL, transfer_list);
    if (list >= 0) {
        connector->hdf5->H5Pget_chunk_cache(list, &slots, &bytes, NULL);
        connector->hdf5->H5Pclose(list);
    }
    row->cache_bytes = (int64_t)bytes;
    row->cache_slots = slots < INT32_MAX ? (int32_t)slots : INT32_MAX;
}

static void find_storage(struct connector *connector, struct dataset *dataset,
                         const struct creation *creation, hid_t transfer_list,
                         struct storage_description *storage, struct trace_dataset *row)
{
    storage->layout = TRACE_LAYOUT_UNKNOWN;
    storage->chunk_rank = 0;
    storage->filters.length = 0;
    storage->deflate_level = 0;

    /* An address tells all there is to know, and spares a copy of the creation list. */
    row->address = ask_address(connector, dataset, transfer_list);
    if (row->address) {
        storage->layout = TRACE_LAYOUT_CONTIGUOUS;
        return;
    }
    hid_t list = creation ? creation->list
                          : dataset_ask(connector, dataset, H5VL_DATASET_GET_DCPL, transfer_list);
    if (list < 0)
        return;
    describe_storage(connector->hdf5, list, storage);
    if (!creation)
        connector->hdf5->H5Pclose(list);
    if (storage->layout == TRACE_LAYOUT_CHUNKED)
        find_cache(connector, dataset, transfer_list, row);
}

static void find_type(struct connector *connector, struct dataset *dataset,
                      const struct creation *creation, hid_t transfer_list,
                      struct type_description *type, struct trace_dataset *row)
{
    hid_t id = creation ? creation->type
                        : dataset_ask(connector, dataset, H5VL_DATASET_GET_TYPE, transfer_list);
    if (id < 0)
        return;
    describe_type(connector->hdf5, id, type);
    if (type->name.text[0] == '{')
        dataset->members = connector->hdf5->H5Tget_nmembers(id);
    if (!creation)
        connector->hdf5->H5Tclose(id);
    dataset->variable = type->variable;
    dataset->type_code = type->code;
    dataset->last_memory_type = H5I_INVALID_HID;
    dataset->fixed_size = (int64_t)type->fixed_size;
    row->type = type->name.text;
    row->element_size = (int32_t)type->size;
    row->flags = type->variable ? TRACE_DATASET_VARIABLE : 0;
}

int64_t dataset_variable_elements(struct connector *connector, struct dataset *dataset,
                                  hid_t transfer_list)
{
    struct type_description type;
    struct selection all;
    find_type(connector, dataset, NULL, transfer_list, &type, &(struct trace_dataset){0});
    if (!dataset->variable)
        return 0;
    dataset_select_all(connector, dataset, transfer_list, &all);
    return all.elements;
}

struct listing {
    struct table *names;
    int visited;
};

static herr_t list_name(hid_t root, const char *name, const H5O_info2_t *info, void *data)
{
    (void)root;
    struct listing *listing = data;
    int64_t token = hdf5_token_number(&info->token);
    if (info->type == H5O_TYPE_DATASET && token && !table_get(listing->names, token)) {
        char *path = path_join("", name);
        if (path && !table_put(listing->names, token, path))
            free(path);
    }
    return ++listing->visited == MOST_OBJECTS_SEARCHED;
}

/* The only way from a token to a name is to walk the file. That is done once, and only where it
 * can neither change what HDF5 writes nor wait for other ranks. Elsewhere the analyzer takes the
 * name from the dataset's other rows. */
static void find_name(struct connector *connector, struct dataset *dataset, hid_t transfer_list)
{
    struct open_file *file = dataset->place.file;
    if ((file->mode & TRACE_MODE_WRITE) || file->kind == DRIVER_MPI || file->mount_point ||
        !file->driver)
        return;
    if (!file->names_listed) {
        struct listing listing = {.names = &file->names};
        H5VL_loc_params_t root = by_name(H5I_DATASET, "/");
        file->names_listed = true;
        object_visit(connector, dataset->object, &root, transfer_list, list_name, &listing);
    }
    const char *path = table_get(&file->names, dataset->place.token);
    dataset->place.path = path ? strdup(path) : NULL;
}

/* The dataset may have been linked or moved since it was opened. */
static void renew_name(struct connector *connector, struct dataset *dataset, hid_t transfer_list)
{
    struct place now;
    if (!connector->identifies_privately ||
        !place_of(connector, dataset->object, H5I_DATASET, transfer_list, PLACE_PATH, &now))
        return;
    if (now.path) {
        char *old = dataset->place.path;
        dataset->place.path = now.path;
        now.path = old;
    }
    place_release(connector, &now);
}

void dataset_append(struct connector *connector, struct dataset *dataset, struct trace_dataset *row)
{
    dataset->epoch = dayu_record_epoch;
    row->file = file_id(connector->files, dataset->place.file);
    row->task = dayu_record_task();
    row->name = dataset->place.path;
    row->token = dataset->place.token;
    if (dataset->has_row || dataset->pid != dataset->place.file->pid) {
        row->flags |= TRACE_DATASET_INHERITED;
        row->opened = dayu_record_now();
    } else {
        row->flags |= dataset->created ? TRACE_DATASET_CREATED : 0;
        row->opened = dataset->opened;
        row->busy = dataset->busy;
        row->stack = dataset->stack;
    }
    dataset->has_row = true;
    dataset->row = row->file ? dayu_record_append(TRACE_DATASET, row) : NULL;
    dataset->id = dataset->row ? dataset->row->id : 0;
}

int32_t dataset_describe(struct connector *connector, struct dataset *dataset,
                         const struct creation *creation, hid_t transfer_list)
{
    struct trace_dataset row = {0};
    struct type_description type;
    struct storage_description storage;
    char shape[SHAPE_TEXT], chunks[SHAPE_TEXT];

    if (dataset->has_row)
        renew_name(connector, dataset, transfer_list);
    else if (dataset->unnamed)
        find_name(connector, dataset, transfer_list);
    find_type(connector, dataset, creation, transfer_list, &type, &row);
    find_storage(connector, dataset, creation, transfer_list, &storage, &row);

    if (creation)
        dataset_take_extent(connector, dataset, creation->space);
    if (dataset_has_extent(connector, dataset, transfer_list)) {
        trace_shape_format(shape, dataset->shared->rank, dataset->shared->extent);
        row.shape = dataset->shared->is_null ? "0" : shape;
    }
    if (storage.chunk_rank) {
        trace_shape_format(chunks, storage.chunk_rank, storage.chunk);
        memcpy(dataset->chunk, storage.chunk, storage.chunk_rank * sizeof *storage.chunk);
        row.chunks = chunks;
    }
    row.filters = storage.filters.length ? storage.filters.text : NULL;
    row.deflate_level = storage.deflate_level;
    row.layout = dataset->layout = storage.layout;
    dataset->chunk_rank = storage.chunk_rank;
    dataset->address = row.address;
    dataset->lacks_address = storage.layout == TRACE_LAYOUT_CONTIGUOUS && !row.address;

    dataset_append(connector, dataset, &row);
    return dataset->id;
}
