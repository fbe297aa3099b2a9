/* Names that objects gain, change and lose. */
#include "place.h"
#include "virtual_source.h"

#include "hdf5/internals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void record(struct connector *connector, const struct place *link, struct trace_event *row,
                   int64_t began)
{
    if (!link->path || link->file->discards_writes)
        return;
    row->path = link->path;
    row->file = file_id(connector->files, link->file);
    row->task = dayu_record_task();
    /* A file behind an external link was opened after the call began. */
    row->time = began > link->file->opened ? began : link->file->opened;
    if (row->file)
        dayu_record_append(TRACE_EVENT, row);
}

static bool place_at(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                     hid_t list, struct place *link)
{
    *link = (struct place){0};
    return location->type == H5VL_OBJECT_BY_NAME &&
           place_of_link(connector, object, location->obj_type, location->loc_data.loc_by_name.name,
                         list, link);
}

static bool ask(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                H5VL_link_get_args_t question, hid_t list)
{
    return connector->under.link_cls.get &&
           answered(connector,
                    connector->under.link_cls.get(object, location, &question, list, NULL));
}

/* 0 unless the link is a hard one. */
static int64_t ask_target(struct connector *connector, void *object,
                          const H5VL_loc_params_t *location, hid_t list)
{
    H5L_info2_t info = {.type = H5L_TYPE_ERROR};
    H5VL_link_get_args_t question = {H5VL_LINK_GET_INFO, {.get_info = {&info}}};
    if (!ask(connector, object, location, question, list) || info.type != H5L_TYPE_HARD)
        return 0;
    return hdf5_token_number(&info.u.token);
}

static void record_link(struct connector *connector, void *object,
                        const H5VL_loc_params_t *location, int64_t token, hid_t list, int64_t began)
{
    struct trace_event row = {.kind = TRACE_EVENT_LINK, .busy = dayu_record_now() - began};
    struct place link;
    row.number = token ? token : ask_target(connector, object, location, list);
    if (row.number && place_at(connector, object, location, list, &link)) {
        record(connector, &link, &row, began);
        place_release(connector, &link);
    }
}

/* A target that does not exist yet is taken to come beside the linking file. */
static bool find_target(const struct open_file *file, const char *name, char path[PATH_MAX])
{
    char own[PATH_MAX], beside[2 * PATH_MAX];
    if (source_find_file(file, "HDF5_EXT_PREFIX", NULL, name, path))
        return true;
    if (*name == '/' || !source_own_path(file, own))
        return dayu_record_resolve(name, path);
    snprintf(beside, sizeof beside, "%.*s/%s", (int)(strrchr(own, '/') - own), own, name);
    return dayu_record_resolve(beside, path);
}

static herr_t create_external(struct connector *connector, H5VL_link_create_args_t *arguments,
                              void *object, const H5VL_loc_params_t *location, hid_t link_list,
                              hid_t access_list, hid_t list, void **request)
{
    int64_t began = dayu_record_now();
    herr_t status = connector->under.link_cls.create(arguments, object, location, link_list,
                                                     access_list, list, request);
    if (status < 0)
        return status;

    /* A byte of flags, the file's name and the object's, each with a NUL. */
    int error = errno;
    const char *value = arguments->args.ud.buf;
    size_t size = arguments->args.ud.buf_size;
    struct trace_event row = {.kind = TRACE_EVENT_EXTERNAL_LINK, .busy = dayu_record_now() - began};
    struct place link = {0};
    char target[PATH_MAX];
    if (size > 2 && !value[size - 1] && strlen(value + 1) + 2 < size &&
        place_at(connector, object, location, list, &link) &&
        find_target(link.file, value + 1, target)) {
        char *target_object = path_join("", value + strlen(value + 1) + 2);
        row.text = target_object;
        record(connector, &(struct place){.file = link.file, .path = target}, &row, began);
        free(target_object);
    }
    place_release(connector, &link);
    errno = error;
    return status;
}

static herr_t on_create(H5VL_link_create_args_t *arguments, void *object,
                        const H5VL_loc_params_t *location, hid_t link_list, hid_t access_list,
                        hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    if (arguments->op_type == H5VL_LINK_CREATE_UD && arguments->args.ud.type == H5L_TYPE_EXTERNAL)
        return create_external(connector, arguments, object, location, link_list, access_list, list,
                               request);
    if (arguments->op_type != H5VL_LINK_CREATE_HARD)
        return connector->under.link_cls.create(arguments, object, location, link_list, access_list,
                                                list, request);

    /* A pass-through connector may put its own objects into the arguments. */
    void *target = arguments->args.hard.curr_obj;
    H5VL_loc_params_t from = arguments->args.hard.curr_loc_params, to = *location;
    int64_t began = dayu_record_now();
    herr_t status = connector->under.link_cls.create(arguments, object, location, link_list,
                                                     access_list, list, request);
    if (status < 0)
        return status;

    int error = errno;
    struct place linked = {0};
    if (target && from.type == H5VL_OBJECT_BY_SELF)
        place_of(connector, target, from.obj_type, list, PLACE_NO_PATH, &linked);
    if (!object) /* H5L_SAME_LOC */
        to.obj_type = from.obj_type;
    record_link(connector, object ? object : target, &to, linked.token, list, began);
    place_release(connector, &linked);
    errno = error;
    return status;
}

/* The two ends of a copy or move. Either may have been given as H5L_SAME_LOC. */
struct ends {
    void *from, *to;
    H5VL_loc_params_t old, new;
};

static struct ends ends_of(void *from, const H5VL_loc_params_t *old, void *to,
                           const H5VL_loc_params_t *new)
{
    struct ends ends = {from ? from : to, to ? to : from, *old, *new};
    if (!from)
        ends.old.obj_type = new->obj_type;
    if (!to)
        ends.new.obj_type = old->obj_type;
    return ends;
}

static herr_t on_copy(void *from, const H5VL_loc_params_t *old, void *to,
                      const H5VL_loc_params_t *new, hid_t link_list, hid_t access_list, hid_t list,
                      void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    herr_t status =
        connector->under.link_cls.copy(from, old, to, new, link_list, access_list, list, request);
    if (status >= 0) {
        int error = errno;
        struct ends ends = ends_of(from, old, to, new);
        record_link(connector, ends.to, &ends.new, 0, list, began);
        errno = error;
    }
    return status;
}

static herr_t on_move(void *from, const H5VL_loc_params_t *old, void *to,
                      const H5VL_loc_params_t *new, hid_t link_list, hid_t access_list, hid_t list,
                      void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    int64_t began = dayu_record_now();
    herr_t status =
        connector->under.link_cls.move(from, old, to, new, link_list, access_list, list, request);
    if (status < 0)
        return status;

    int error = errno;
    struct trace_event row = {.kind = TRACE_EVENT_MOVE, .busy = dayu_record_now() - began};
    struct ends ends = ends_of(from, old, to, new);
    struct place source, destination;
    place_at(connector, ends.from, &ends.old, list, &source);
    place_at(connector, ends.to, &ends.new, list, &destination);
    row.text = destination.path;
    if (row.text)
        record(connector, &source, &row, began);
    place_release(connector, &source);
    place_release(connector, &destination);
    errno = error;
    return status;
}

static void place_by_index(struct connector *connector, void *object,
                           const H5VL_loc_params_t *location, hid_t list, struct place *link)
{
    size_t length = 0;
    char *name = calloc(1, TRACE_MAX_TEXT);
    H5VL_link_get_args_t question = {H5VL_LINK_GET_NAME,
                                     {.get_name = {TRACE_MAX_TEXT, name, &length}}};
    if (name && ask(connector, object, location, question, list) &&
        place_of_group(connector, object, location->obj_type, location->loc_data.loc_by_idx.name,
                       list, PLACE_PATH, link)) {
        char *group = link->path;
        link->path = path_join(group, name);
        free(group);
    }
    free(name);
}

/* Finds the link that is about to go, and the token of the object if that goes with it. */
static void place_doomed(struct connector *connector, void *object,
                         const H5VL_loc_params_t *location, hid_t list, struct place *link)
{
    if (location->type == H5VL_OBJECT_BY_IDX)
        place_by_index(connector, object, location, list, link);
    else
        place_at(connector, object, location, list, link);

    H5O_info2_t info;
    link->token = link->path ? ask_target(connector, object, location, list) : 0;
    if (link->token && !(object_info(connector, object, location, list, &info) && info.rc == 1))
        link->token = 0;
}

static herr_t on_specific(void *object, const H5VL_loc_params_t *location,
                          H5VL_link_specific_args_t *arguments, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    if (arguments->op_type != H5VL_LINK_DELETE)
        return connector->under.link_cls.specific(object, location, arguments, list, request);

    int error = errno;
    struct place link = {0};
    place_doomed(connector, object, location, list, &link);
    errno = error;

    int64_t began = dayu_record_now();
    herr_t status = connector->under.link_cls.specific(object, location, arguments, list, request);
    error = errno;
    struct trace_event row = {.kind = TRACE_EVENT_UNLINK, .number = link.token};
    row.busy = dayu_record_now() - began;
    if (status >= 0)
        record(connector, &link, &row, began);
    place_release(connector, &link);
    errno = error;
    return status;
}

void observe_links(H5VL_class_t *class)
{
    if (class->link_cls.create)
        class->link_cls.create = on_create;
    if (class->link_cls.copy)
        class->link_cls.copy = on_copy;
    if (class->link_cls.move)
        class->link_cls.move = on_move;
    if (class->link_cls.specific)
        class->link_cls.specific = on_specific;
}
