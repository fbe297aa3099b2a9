/* The layer's callbacks: they count what the program has open, and pass its reads on. */
#include "tune.h"

#include "tuner.h"

#include <errno.h>

#define NOTES_SHARE 16 /* of the memory, one part in so many is for notes */

struct tuner tuners[HDF5_MAX_COPIES];

int64_t tuner_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void append(enum trace_event_kind kind, int32_t file, const char *path, size_t number)
{
    struct trace_event row = {.kind = kind, .file = file, .path = path, .number = (int64_t)number};
    row.time = dayu_record_now();
    row.task = dayu_record_task();
    dayu_record_append(TRACE_EVENT, &row);
}

void tuner_record(struct tuned_file *file, enum trace_event_kind kind, void *object, size_t number)
{
    struct hdf5_identity identity = {0};
    if (object)
        hdf5_identify(file->tuner->hdf5, object, H5I_DATASET, &identity);
    append(kind, file_id(file->tuner->files, file->opening), identity.path, number);
}

/* A run in which there was nothing to tune must not look like one that was not tuned. */
static void announce(struct tuner *tuner)
{
    if (tuner->announced == dayu_record_epoch + 1)
        return;
    append(TRACE_EVENT_TUNING, 0, NULL, tuner->notes.limit + tuner->caches.limit);
    tuner->announced = dayu_record_epoch + 1;
}

/* HDF5 cannot close while files are open that it has no id for. */
static void stop(void *data)
{
    struct tuner *tuner = data;
    struct table files = tuner->by_inode;
    tuner->by_inode = (struct table){0};
    for (size_t i = 0; i < files.capacity; i++)
        if (files.slots[i].key)
            tuned_file_forget(files.slots[i].value);
    table_clear(&files, NULL);
    table_clear(&tuner->by_number, NULL);
    table_clear(&tuner->file_of, NULL);
    table_clear(&tuner->dataset_of, NULL);
    tuner->stopped = true;
}

bool tuner_start(struct tuner *tuner)
{
    if (!tuner->started)
        tuner->started = tuner->hdf5->H5atclose(stop, tuner) >= 0;
    return tuner->started && !tuner->stopped;
}

/* The uses of one of the program's objects, which end once it is closed. */
struct uses {
    struct tuned_file *file;
    struct tuned_dataset *dataset;
};

static struct uses take_uses(struct tuner *tuner, void *object)
{
    struct uses uses = {table_remove(&tuner->file_of, (uintptr_t)object), NULL};
    if (uses.file)
        uses.dataset = table_remove(&tuner->dataset_of, (uintptr_t)object);
    return uses;
}

static void end_uses(struct uses uses)
{
    int error = errno;
    if (uses.dataset)
        tuned_dataset_leave(uses.dataset);
    if (uses.file)
        tuned_file_leave(uses.file);
    errno = error;
}

static void track(struct tuner *tuner, void *object, H5I_type_t type,
                  const struct file_request *request)
{
    int error = errno;
    struct hdf5_identity identity;
    struct tuned_file *file = NULL;
    end_uses(take_uses(tuner, object));
    if (hdf5_identify(tuner->hdf5, object, type, &identity))
        file = tuned_file_join(tuner, &identity, request);

    if (file && !table_put(&tuner->file_of, (uintptr_t)object, file)) {
        tuned_file_leave(file);
    } else if (file && type == H5I_DATASET) {
        struct tuned_dataset *dataset = tuned_dataset_join(file, identity.token);
        if (dataset && !table_put(&tuner->dataset_of, (uintptr_t)object, dataset))
            tuned_dataset_leave(dataset);
    }
    errno = error;
}

static void *on_file_open(const char *name, unsigned flags, hid_t access_list, hid_t transfer_list,
                          void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    struct file_request request = {name, access_list, tuner_clock(CLOCK_MONOTONIC), NULL, NULL};
    struct file_request *outer = tuner->request;
    tuner->request = flags ? NULL : &request;
    void *object = tuner->native.file_cls.open(name, flags, access_list, transfer_list, async);
    tuner->request = outer;

    int error = errno;
    if (object)
        announce(tuner);
    if (object && !flags)
        track(tuner, object, H5I_FILE, &request);
    if (request.revived && !request.revived->users)
        tuned_file_release(request.revived);
    errno = error;
    return object;
}

static void *on_file_create(const char *name, unsigned flags, hid_t creation_list,
                            hid_t access_list, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    void *object = tuner->native.file_cls.create(name, flags, creation_list, access_list,
                                                 transfer_list, async);
    int error = errno;
    if (object)
        announce(tuner);
    errno = error;
    return object;
}

static void *on_group_open(void *parent, const H5VL_loc_params_t *location, const char *name,
                           hid_t access_list, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    void *object =
        tuner->native.group_cls.open(parent, location, name, access_list, transfer_list, async);
    if (object)
        track(tuner, object, H5I_GROUP, NULL);
    return object;
}

static void *on_dataset_open(void *parent, const H5VL_loc_params_t *location, const char *name,
                             hid_t access_list, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    void *object =
        tuner->native.dataset_cls.open(parent, location, name, access_list, transfer_list, async);
    if (object)
        track(tuner, object, H5I_DATASET, NULL);
    return object;
}

static void *on_object_open(void *parent, const H5VL_loc_params_t *location, H5I_type_t *type,
                            hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    void *object = tuner->native.object_cls.open(parent, location, type, transfer_list, async);
    if (object && (*type == H5I_DATASET || *type == H5I_GROUP))
        track(tuner, object, *type, NULL);
    return object;
}

static herr_t close_with(struct tuner *tuner, herr_t (*close)(void *, hid_t, void **), void *object,
                         hid_t transfer_list, void **async)
{
    struct uses uses = take_uses(tuner, object);
    herr_t status = close(object, transfer_list, async);
    end_uses(uses);
    return status;
}

static herr_t on_file_close(void *object, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    return close_with(tuner, tuner->native.file_cls.close, object, transfer_list, async);
}

static herr_t on_group_close(void *object, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    return close_with(tuner, tuner->native.group_cls.close, object, transfer_list, async);
}

static herr_t on_dataset_close(void *object, hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    return close_with(tuner, tuner->native.dataset_cls.close, object, transfer_list, async);
}

static herr_t on_read(size_t count, void *objects[], hid_t memory_types[], hid_t memory_spaces[],
                      hid_t file_spaces[], hid_t transfer_list, void *buffers[], void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    struct tuned_dataset *dataset =
        count == 1 ? table_get(&tuner->dataset_of, (uintptr_t)objects[0]) : NULL;
    if (!dataset)
        return tuner->native.dataset_cls.read(count, objects, memory_types, memory_spaces,
                                              file_spaces, transfer_list, buffers, async);
    struct read read = {*objects,     *memory_types, *memory_spaces,
                        *file_spaces, transfer_list, *buffers};
    return tuned_dataset_read(dataset, &read);
}

static struct tuned_file *file_holding(struct tuner *tuner, void *object, H5I_type_t type)
{
    struct hdf5_identity identity;
    return tuner->by_number.count && hdf5_identify(tuner->hdf5, object, type, &identity)
               ? table_get(&tuner->by_number, identity.file_number)
               : NULL;
}

/* Whoever refreshes an object expects another's writes, and HDF5 has to evict its metadata. */
static void before_refresh(struct tuner *tuner, void *object, H5I_type_t type)
{
    struct tuned_file *file = file_holding(tuner, object, type);
    if (file)
        tuned_file_give_up(file);
}

static herr_t on_dataset_specific(void *object, H5VL_dataset_specific_args_t *arguments,
                                  hid_t transfer_list, void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    if (arguments->op_type == H5VL_DATASET_REFRESH)
        before_refresh(tuner, object, H5I_DATASET);
    return tuner->native.dataset_cls.specific(object, arguments, transfer_list, async);
}

static herr_t on_object_specific(void *object, const H5VL_loc_params_t *location,
                                 H5VL_object_specific_args_t *arguments, hid_t transfer_list,
                                 void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    if (arguments->op_type == H5VL_OBJECT_REFRESH)
        before_refresh(tuner, object, location->obj_type);
    return tuner->native.object_cls.specific(object, location, arguments, transfer_list, async);
}

static bool changes_no_setting(int operation)
{
    return operation == H5VL_NATIVE_FILE_POST_OPEN || operation == H5VL_NATIVE_FILE_GET_SIZE ||
           operation == H5VL_NATIVE_FILE_GET_INFO || operation == H5VL_NATIVE_FILE_GET_VFD_HANDLE;
}

/* What the program sets on an open file must not reach its next opening. */
static herr_t on_file_optional(void *object, H5VL_optional_args_t *arguments, hid_t transfer_list,
                               void **async)
{
    struct tuner *tuner = CALLING_TUNER();
    struct tuned_file *file =
        changes_no_setting(arguments->op_type) ? NULL : file_holding(tuner, object, H5I_FILE);
    if (file)
        file->may_park = false;
    return tuner->native.file_cls.optional(object, arguments, transfer_list, async);
}

void tune_class(struct files *files, size_t memory, H5VL_class_t *class)
{
    static atomic_size_t notes, caches;
    struct tuner *tuner = &tuners[files->hdf5->index];
    if (!tuner->started || tuner->stopped)
        *tuner = (struct tuner){
            .hdf5 = files->hdf5,
            .files = files,
            .native = *class,
            .notes = {.held = &notes, .limit = memory / NOTES_SHARE},
            .caches = {.held = &caches, .limit = memory - memory / NOTES_SHARE},
        };
    if (class->value != H5_VOL_NATIVE || !hdf5_bind_sharing(tuner->hdf5, &tuner->sharing)) {
        dayu_record_fault(DAYU_FAULT_HARMLESS, "not tuning: that needs HDF5's native connector, "
                                               "and the internals of a release that DaYu knows");
        return;
    }
    class->file_cls.create = on_file_create;
    class->file_cls.open = on_file_open;
    class->file_cls.close = on_file_close;
    class->file_cls.optional = on_file_optional;
    class->group_cls.open = on_group_open;
    class->group_cls.close = on_group_close;
    class->dataset_cls.open = on_dataset_open;
    class->dataset_cls.close = on_dataset_close;
    class->dataset_cls.read = on_read;
    class->dataset_cls.specific = on_dataset_specific;
    class->object_cls.open = on_object_open;
    class->object_cls.specific = on_object_specific;
}
