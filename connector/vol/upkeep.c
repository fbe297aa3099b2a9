#include "upkeep.h"

#include "place.h"

#include <errno.h>

static bool find_file(struct connector *connector, void *object, H5I_type_t type, hid_t list,
                      struct place *place)
{
    return connector->identifies_privately &&
           place_of(connector, object, type, list, PLACE_NO_PATH, place);
}

void upkeep_record_lookup(struct connector *connector, void *object, H5I_type_t type, hid_t list,
                          int64_t began)
{
    int error = errno;
    int64_t busy = dayu_record_now() - began;
    struct place place;
    if (find_file(connector, object, type, list, &place)) {
        if (place.file->row) {
            place.file->row->lookups++;
            place.file->row->lookup_busy += busy;
        }
        place_release(connector, &place);
    }
    errno = error;
}

void upkeep_record_flush(struct connector *connector, void *object, H5I_type_t type, hid_t list,
                         int64_t began)
{
    int error = errno;
    struct trace_event row = {.kind = TRACE_EVENT_FLUSH, .time = began};
    row.busy = dayu_record_now() - began;
    struct place place;
    if (find_file(connector, object, type, list, &place)) {
        row.file = file_id(connector->files, place.file);
        row.task = dayu_record_task();
        row.stack = dayu_record_stack();
        if (row.file && (place.file->mode & TRACE_MODE_WRITE))
            dayu_record_append(TRACE_EVENT, &row);
        place_release(connector, &place);
    }
    errno = error;
}

static void *on_create_group(void *parent, const H5VL_loc_params_t *location, const char *name,
                             hid_t link_list, hid_t creation_list, hid_t access_list, hid_t list,
                             void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *group = connector->under.group_cls.create(parent, location, name, link_list,
                                                    creation_list, access_list, list, request);
    if (group)
        upkeep_record_lookup(connector, group, H5I_GROUP, list, began);
    return group;
}

static void *on_open_group(void *parent, const H5VL_loc_params_t *location, const char *name,
                           hid_t access_list, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    void *group =
        connector->under.group_cls.open(parent, location, name, access_list, list, request);
    if (group)
        upkeep_record_lookup(connector, group, H5I_GROUP, list, began);
    return group;
}

/* An iteration is left out: its time is that of the program's callback. */
static herr_t on_attribute_specific(void *owner, const H5VL_loc_params_t *location,
                                    H5VL_attr_specific_args_t *arguments, hid_t list,
                                    void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    herr_t status = connector->under.attr_cls.specific(owner, location, arguments, list, request);
    if (status >= 0 && arguments->op_type != H5VL_ATTR_ITER)
        upkeep_record_lookup(connector, owner, location->obj_type, list, began);
    return status;
}

void observe_upkeep(H5VL_class_t *class)
{
    if (class->group_cls.create)
        class->group_cls.create = on_create_group;
    if (class->group_cls.open)
        class->group_cls.open = on_open_group;
    if (class->attr_cls.specific)
        class->attr_cls.specific = on_attribute_specific;
}
