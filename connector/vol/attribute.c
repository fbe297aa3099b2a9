/* Attribute reads and writes. */
#include "place.h"
#include "upkeep.h"

#include <errno.h>
#include <stdlib.h>

#define USUAL_NAME 256

static void forget(struct connector *connector, void *object)
{
    struct place *owner = table_remove(&connector->attributes, (uintptr_t)object);
    if (owner)
        place_release(connector, owner);
    free(owner);
}

/* Without internals, finding the owner reads its header. Under MPI that may be collective, as an
 * open then is and a read is not. */
static void remember(struct connector *connector, void *object, hid_t list)
{
    if (!object || connector->identifies_privately)
        return;
    int error = errno;
    forget(connector, object);
    struct place *owner = calloc(1, sizeof *owner);
    if (owner && (!place_of(connector, object, H5I_ATTR, list, PLACE_NO_PATH, owner) ||
                  !table_put(&connector->attributes, (uintptr_t)object, owner))) {
        place_release(connector, owner);
        free(owner);
    }
    errno = error;
}

static bool find_owner(struct connector *connector, void *object, hid_t list, struct place *owner)
{
    if (connector->identifies_privately)
        return place_of(connector, object, H5I_ATTR, list, PLACE_NO_PATH, owner);
    const struct place *known = table_get(&connector->attributes, (uintptr_t)object);
    if (known)
        *owner = (struct place){.file = file_hold(known->file), .token = known->token};
    return known != NULL;
}

static bool ask(struct connector *connector, void *object, H5VL_attr_get_args_t question,
                hid_t list)
{
    return connector->under.attr_cls.get &&
           answered(connector, connector->under.attr_cls.get(object, &question, list, NULL));
}

/* Returns the length of the whole name. */
static size_t ask_name(struct connector *connector, void *object, hid_t list, char *name,
                       size_t size)
{
    size_t length = 0;
    H5VL_attr_get_args_t question = {H5VL_ATTR_GET_NAME,
                                     {.get_name = {itself(H5I_ATTR), size, name, &length}}};
    *name = '\0';
    return ask(connector, object, question, list) ? length : 0;
}

static void record(struct connector *connector, void *object, hid_t list, enum trace_action action,
                   int64_t began, int64_t payload)
{
    struct trace_attribute row = {.action = action, .time = began, .bytes = payload};
    row.busy = dayu_record_now() - began;
    struct place owner;
    if (!find_owner(connector, object, list, &owner))
        return;

    char name[USUAL_NAME];
    size_t length = ask_name(connector, object, list, name, sizeof name);
    char *long_name = length >= sizeof name ? malloc(length + 1) : NULL;
    if (long_name)
        ask_name(connector, object, list, long_name, length + 1);
    row.name = long_name ? long_name : name;

    hsize_t size = 0;
    H5VL_attr_get_args_t question = {H5VL_ATTR_GET_STORAGE_SIZE, {.get_storage_size = {&size}}};
    if (!payload && ask(connector, object, question, list))
        row.bytes = (int64_t)size;

    row.token = owner.token;
    row.file = file_id(connector->files, owner.file);
    row.task = dayu_record_task();
    row.stack = dayu_record_stack();
    if (row.file && !(action == TRACE_WRITE && owner.file->discards_writes))
        dayu_record_append(TRACE_ATTRIBUTE, &row);
    free(long_name);
    place_release(connector, &owner);
}

static void *on_create(void *owner, const H5VL_loc_params_t *location, const char *name, hid_t type,
                       hid_t space, hid_t creation_list, hid_t access_list, hid_t list,
                       void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *object = connector->under.attr_cls.create(owner, location, name, type, space,
                                                    creation_list, access_list, list, request);
    if (object)
        upkeep_record_lookup(connector, object, H5I_ATTR, list, began);
    remember(connector, object, list);
    return object;
}

static void *on_open(void *owner, const H5VL_loc_params_t *location, const char *name,
                     hid_t access_list, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct activity activity = {.is_attribute = true}, *outer = set_activity(connector, &activity);
    int64_t began = dayu_record_now();
    void *object =
        connector->under.attr_cls.open(owner, location, name, access_list, list, request);
    set_activity(connector, outer);
    if (object)
        upkeep_record_lookup(connector, object, H5I_ATTR, list, began);
    remember(connector, object, list);
    return object;
}

static herr_t on_read(void *object, hid_t type, void *buffer, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct activity activity = {.is_attribute = true}, *outer = set_activity(connector, &activity);
    int64_t began = dayu_record_now();
    herr_t status = connector->under.attr_cls.read(object, type, buffer, list, request);
    set_activity(connector, outer);

    int error = errno;
    if (status >= 0)
        record(connector, object, list, TRACE_READ, began, activity.payload[TRACE_READ]);
    errno = error;
    return status;
}

static herr_t on_write(void *object, hid_t type, const void *buffer, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct activity activity = {.is_attribute = true}, *outer = set_activity(connector, &activity);
    int64_t began = dayu_record_now();
    herr_t status = connector->under.attr_cls.write(object, type, buffer, list, request);
    set_activity(connector, outer);

    int error = errno;
    if (status >= 0)
        record(connector, object, list, TRACE_WRITE, began, activity.payload[TRACE_WRITE]);
    errno = error;
    return status;
}

static herr_t on_close(void *object, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    herr_t status = connector->under.attr_cls.close(object, list, request);
    int error = errno;
    forget(connector, object);
    errno = error;
    return status;
}

void observe_attributes(H5VL_class_t *class)
{
    if (class->attr_cls.create)
        class->attr_cls.create = on_create;
    if (class->attr_cls.open)
        class->attr_cls.open = on_open;
    if (class->attr_cls.read)
        class->attr_cls.read = on_read;
    if (class->attr_cls.write)
        class->attr_cls.write = on_write;
    if (class->attr_cls.close)
        class->attr_cls.close = on_close;
}
