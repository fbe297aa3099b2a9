/* The callbacks that move a dataset's values or change its extent. */
#include "content.h"
#include "upkeep.h"
#include "virtual.h"

#include "driver/mpio.h"
#include "hdf5/internals.h"
#include "trace/hot.h"

#include <errno.h>

/* The arguments of a read or write, which may cover several datasets. */
struct transfer {
    enum trace_action action;
    size_t count;
    void **objects;
    hid_t *memory_types, *memory_spaces, *file_spaces;
    hid_t list;
    const void *const *buffers;
    bool deferred; /* the buffers may be filled only after the call returns */

    struct activity activity, *outer;
    struct dataset *first;
    int64_t time, busy;
    int32_t mode; /* enum trace_transfer bits */
};

static void find_selection(struct connector *connector, const struct transfer *transfer, size_t i,
                           struct dataset *dataset, struct selection *selection)
{
    hid_t space = transfer->file_spaces[i];
    if (space == H5S_ALL) {
        dataset_select_all(connector, dataset, transfer->list, selection);
        return;
    }
    if (space == H5S_PLIST) {
        selection_of_list(connector->hdf5, transfer->list, selection);
        hid_t memory = transfer->memory_spaces[i];
        if (!selection->elements && memory != H5S_ALL && memory != H5S_BLOCK)
            selection->elements = connector->hdf5->H5Sget_select_npoints(memory);
        return;
    }

    /* HDF5 lets a dataspace of another rank address contiguous data. */
    selection_of_space(connector->hdf5, space, selection);
    if (selection->kind != SELECTION_EMPTY &&
        dataset_has_extent(connector, dataset, transfer->list) &&
        selection->slab.rank != dataset->shared->rank) {
        int64_t elements = selection->elements;
        dataset_select_all(connector, dataset, transfer->list, selection);
        if (selection->elements != elements)
            selection->kind = SELECTION_UNKNOWN;
        selection->elements = elements;
    }
}

/* The blob callbacks do not say whose bytes they move, so one call's datasets share them. */
static int64_t take_payload(struct connector *connector, struct transfer *transfer, size_t i)
{
    int64_t sharers = 1;
    for (size_t later = i + 1; later < transfer->count; later++) {
        struct dataset *dataset = dataset_find(connector, transfer->objects[later], transfer->list);
        sharers += dataset && dataset_id(connector, dataset, transfer->list) && dataset->variable;
    }
    int64_t *payload = &transfer->activity.payload[transfer->action];
    int64_t share = *payload / sharers;
    *payload -= share;
    return share;
}

static bool is_space(hid_t id)
{
    return id != H5S_ALL && id != H5S_BLOCK && id != H5S_PLIST;
}

static void take_content(struct connector *connector, const struct transfer *transfer, size_t i,
                         struct dataset *dataset, const struct selection *selection,
                         struct trace_operation *call)
{
    hid_t file_space = is_space(transfer->file_spaces[i]) ? transfer->file_spaces[i] : -1;
    hid_t memory_space = transfer->memory_spaces[i];
    if (!is_space(memory_space))
        memory_space = memory_space == H5S_ALL ? file_space : -1;
    struct moved_values moved = {.buffer = transfer->buffers[i],
                                 .memory_type = transfer->memory_types[i],
                                 .transfer_list = transfer->list,
                                 .memory_space = memory_space,
                                 .file_space = file_space,
                                 .selection = selection};
    content_take(connector, dataset, &moved, call);
}

/* Such a write leaves the other members of each element as they were. */
static bool has_fewer_members(const struct connector *connector, const struct dataset *dataset,
                              hid_t memory_type)
{
    return dataset->members > 1 && connector->hdf5->H5Tget_class(memory_type) == H5T_COMPOUND &&
           connector->hdf5->H5Tget_nmembers(memory_type) < dataset->members;
}

HOT_CODE static void record_transfer(struct connector *connector, struct transfer *transfer,
                                     size_t i, struct dataset *dataset)
{
    struct trace_operation call = {
        .dataset = dataset_id(connector, dataset, transfer->list),
        .action = transfer->action,
        .route = TRACE_ROUTE_SELECTION,
        .transfer = transfer->mode,
        .time = transfer->time + (int64_t)i * transfer->busy,
        .busy = transfer->busy,
    };
    if (!call.dataset)
        return;

    struct selection selection;
    find_selection(connector, transfer, i, dataset, &selection);
    call.bytes = selection.elements * dataset->fixed_size;
    if (dataset->variable)
        call.bytes += take_payload(connector, transfer, i);
    if (transfer->memory_types[i] != dataset->last_memory_type)
        dataset_note_memory_type(connector, dataset, transfer->memory_types[i]);
    if (dataset->lacks_address && call.action == TRACE_WRITE && selection.elements)
        dataset_update_address(connector, dataset, transfer->list);
    if (dataset->layout == TRACE_LAYOUT_VIRTUAL)
        virtual_record_transfer(connector, dataset, &selection, call.time, transfer->list);
    if (call.action == TRACE_WRITE && selection.elements &&
        has_fewer_members(connector, dataset, transfer->memory_types[i]))
        selection.kind = SELECTION_UNKNOWN;
    if (connector->options->content && !transfer->deferred &&
        dataset->layout != TRACE_LAYOUT_VIRTUAL)
        take_content(connector, transfer, i, dataset, &selection, &call);
    operation_record(connector, dataset, &call, &selection);
}

static struct activity activity_of(const struct dataset *dataset)
{
    if (!dataset)
        return (struct activity){0};
    return (struct activity){.file = dataset->place.file, .token = dataset->place.token};
}

struct owner_search {
    struct connector *connector;
    const struct transfer *transfer;
    size_t last_found;
};

/* HDF5 tags all the writes of a call with its first dataset, and collective reads with none. */
static int64_t owner_of(const struct trace_request *row, void *data)
{
    struct owner_search *search = data;
    const struct transfer *transfer = search->transfer;
    if (row->action == TRACE_READ && row->token)
        return row->token;
    for (size_t tried = 0; tried < transfer->count; tried++) {
        size_t i = (search->last_found + tried) % transfer->count;
        const struct dataset *dataset =
            table_get(&search->connector->datasets, (uintptr_t)transfer->objects[i]);
        if (dataset && dataset_holds_offset(dataset, row->offset)) {
            search->last_found = i;
            return dataset->place.token;
        }
    }
    return 0;
}

HOT_CODE static void begin_transfer(struct connector *connector, struct transfer *transfer)
{
    if (transfer->count)
        transfer->first = dataset_find(connector, transfer->objects[0], transfer->list);
    transfer->activity = activity_of(transfer->first);
    transfer->activity.holds_requests = transfer->count > 1;
    transfer->outer = set_activity(connector, &transfer->activity);
    transfer->time = dayu_record_now();
}

HOT_CODE static void finish_transfer(struct connector *connector, struct transfer *transfer,
                                     herr_t status)
{
    set_activity(connector, transfer->outer);
    if (status < 0) {
        owner_settle(connector->files, &transfer->activity, NULL, NULL);
        return;
    }
    int error = errno;
    transfer->busy = dayu_record_now() - transfer->time;
    transfer->mode = mpio_transfer(connector->files, &transfer->activity);
    if (transfer->count > 1)
        transfer->busy /= (int64_t)transfer->count;
    for (size_t i = 0; i < transfer->count; i++) {
        struct dataset *dataset =
            i ? dataset_find(connector, transfer->objects[i], transfer->list) : transfer->first;
        if (dataset)
            record_transfer(connector, transfer, i, dataset);
    }
    if (transfer->activity.held)
        owner_settle(connector->files, &transfer->activity, owner_of,
                     &(struct owner_search){connector, transfer, 0});
    errno = error;
}

HOT_CODE static herr_t on_read(size_t count, void *objects[], hid_t memory_types[],
                               hid_t memory_spaces[], hid_t file_spaces[], hid_t list,
                               void *buffers[], void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct transfer transfer = {
        .action = TRACE_READ,
        .count = count,
        .objects = objects,
        .memory_types = memory_types,
        .memory_spaces = memory_spaces,
        .file_spaces = file_spaces,
        .list = list,
        .deferred = request != NULL,
        .buffers = (const void *const *)buffers,
    };
    begin_transfer(connector, &transfer);
    herr_t status = connector->under.dataset_cls.read(count, objects, memory_types, memory_spaces,
                                                      file_spaces, list, buffers, request);
    finish_transfer(connector, &transfer, status);
    return status;
}

HOT_CODE static herr_t on_write(size_t count, void *objects[], hid_t memory_types[],
                                hid_t memory_spaces[], hid_t file_spaces[], hid_t list,
                                const void *buffers[], void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct transfer transfer = {
        .action = TRACE_WRITE,
        .count = count,
        .objects = objects,
        .memory_types = memory_types,
        .memory_spaces = memory_spaces,
        .file_spaces = file_spaces,
        .list = list,
        .deferred = request != NULL,
        .buffers = buffers,
    };
    begin_transfer(connector, &transfer);
    herr_t status = connector->under.dataset_cls.write(count, objects, memory_types, memory_spaces,
                                                       file_spaces, list, buffers, request);
    finish_transfer(connector, &transfer, status);
    return status;
}

static void record_chunk(struct connector *connector, struct dataset *dataset,
                         const struct hdf5_chunk_call *chunk, hid_t list, int64_t began)
{
    struct trace_operation call = {
        .action = chunk->writes ? TRACE_WRITE : TRACE_READ,
        .route = TRACE_ROUTE_CHUNK,
        .time = began,
        .busy = dayu_record_now() - began,
    };
    call.dataset = dataset_id(connector, dataset, list);
    if (!call.dataset || !dataset_has_extent(connector, dataset, list) ||
        dataset->chunk_rank != dataset->shared->rank)
        return;

    int64_t lengths[TRACE_MAX_RANK];
    const int64_t *start = (const int64_t *)chunk->offset;
    for (int axis = 0; axis < dataset->chunk_rank; axis++) {
        int64_t room = dataset->shared->extent[axis] - start[axis];
        lengths[axis] = room < 0 ? 0 : room;
        if (lengths[axis] > dataset->chunk[axis])
            lengths[axis] = dataset->chunk[axis];
    }
    struct selection selection;
    selection_of_box(dataset->chunk_rank, start, lengths, &selection);
    call.bytes = selection.elements * dataset->fixed_size;
    operation_record(connector, dataset, &call, &selection);
}

static herr_t on_optional(void *object, H5VL_optional_args_t *arguments, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct hdf5_chunk_call chunk;
    if (!hdf5_chunk_call(connector->hdf5, arguments, &chunk))
        return connector->under.dataset_cls.optional(object, arguments, list, request);

    struct dataset *dataset = dataset_find(connector, object, list);
    struct activity activity = activity_of(dataset), *outer = set_activity(connector, &activity);
    int64_t began = dayu_record_now();
    herr_t status = connector->under.dataset_cls.optional(object, arguments, list, request);
    set_activity(connector, outer);

    int error = errno;
    if (status >= 0 && dataset && hdf5_chunk_moved(&chunk))
        record_chunk(connector, dataset, &chunk, list, began);
    errno = error;
    return status;
}

static herr_t on_specific(void *object, H5VL_dataset_specific_args_t *arguments, hid_t list,
                          void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    if (arguments->op_type == H5VL_DATASET_REFRESH)
        dataset_forget_extent(table_get(&connector->datasets, (uintptr_t)object));
    if (arguments->op_type != H5VL_DATASET_SET_EXTENT) {
        int64_t began = dayu_record_now();
        herr_t status = connector->under.dataset_cls.specific(object, arguments, list, request);
        if (status >= 0 && arguments->op_type == H5VL_DATASET_FLUSH)
            upkeep_record_flush(connector, object, H5I_DATASET, list, began);
        return status;
    }

    /* The row has the extent from before. */
    int error = errno;
    struct trace_operation call = {.action = TRACE_RESIZE};
    struct dataset *dataset = dataset_find(connector, object, list);
    if (dataset && dataset_id(connector, dataset, list))
        dataset_has_extent(connector, dataset, list);
    errno = error;

    call.time = dayu_record_now();
    herr_t status = connector->under.dataset_cls.specific(object, arguments, list, request);
    if (status < 0 || !dataset || dataset->shared->rank < 0)
        return status;

    error = errno;
    call.busy = dayu_record_now() - call.time;
    call.dataset = dataset_id(connector, dataset, list);
    if (call.dataset)
        operation_record_resize(connector, dataset, &call,
                                (const int64_t *)arguments->args.set_extent.size);
    errno = error;
    return status;
}

static void add_payload(struct connector *connector, enum trace_action action, size_t size)
{
    if (connector->files->activity)
        connector->files->activity->payload[action] += (int64_t)size;
}

static herr_t on_put_blob(void *file, const void *buffer, size_t size, void *id, void *context)
{
    struct connector *connector = CALLING_CONNECTOR();
    add_payload(connector, TRACE_WRITE, size);
    herr_t status = connector->under.blob_cls.put(file, buffer, size, id, context);
    if (status >= 0 && connector->files->activity && connector->identifies_privately)
        owner_note_blob(connector->files->activity, id);
    return status;
}

static herr_t on_get_blob(void *file, const void *id, void *buffer, size_t size, void *context)
{
    struct connector *connector = CALLING_CONNECTOR();
    add_payload(connector, TRACE_READ, size);
    return connector->under.blob_cls.get(file, id, buffer, size, context);
}

void observe_transfers(H5VL_class_t *class)
{
    if (class->dataset_cls.read)
        class->dataset_cls.read = on_read;
    if (class->dataset_cls.write)
        class->dataset_cls.write = on_write;
    if (class->dataset_cls.optional)
        class->dataset_cls.optional = on_optional;
    if (class->dataset_cls.specific)
        class->dataset_cls.specific = on_specific;
    if (class->blob_cls.put)
        class->blob_cls.put = on_put_blob;
    if (class->blob_cls.get)
        class->blob_cls.get = on_get_blob;
}
