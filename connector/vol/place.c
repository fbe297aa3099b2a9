#include "place.h"

#include "driver/hook.h"
#include "hdf5/internals.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool object_info(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                 hid_t transfer_list, H5O_info2_t *info)
{
    H5VL_object_get_args_t question = {H5VL_OBJECT_GET_INFO, {.get_info = {H5O_INFO_BASIC, info}}};
    *info = (H5O_info2_t){0};
    return connector->under.object_cls.get &&
           answered(connector, connector->under.object_cls.get(object, location, &question,
                                                               transfer_list, NULL));
}

bool object_visit(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                  hid_t transfer_list, H5O_iterate2_t visit, void *data)
{
    H5VL_object_specific_args_t walk = {
        H5VL_OBJECT_VISIT, {.visit = {H5_INDEX_NAME, H5_ITER_NATIVE, H5O_INFO_BASIC, visit, data}}};
    return connector->under.object_cls.specific &&
           answered(connector, connector->under.object_cls.specific(object, location, &walk,
                                                                    transfer_list, NULL));
}

void object_close(struct connector *connector, void *object, H5I_type_t type, hid_t transfer_list)
{
    const H5VL_class_t *under = &connector->under;
    if (type == H5I_GROUP)
        answered(connector, under->group_cls.close(object, transfer_list, NULL));
    else if (type == H5I_DATASET)
        answered(connector, under->dataset_cls.close(object, transfer_list, NULL));
    else
        answered(connector, under->datatype_cls.close(object, transfer_list, NULL));
}

char *path_join(const char *group, const char *name)
{
    if (*name == '/')
        group = "";
    char *path = group ? malloc(strlen(group) + strlen(name) + 2) : NULL;
    if (!path)
        return NULL;

    char *end = path;
    const char *parts[] = {group, name};
    for (int i = 0; i < 2; i++) {
        for (const char *at = parts[i]; *at;) {
            size_t length = strchrnul(at, '/') - at;
            if (length > 1 || (length == 1 && *at != '.')) {
                *end++ = '/';
                end = mempcpy(end, at, length);
            }
            at += length ? length : 1;
        }
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
    return path;
}

static char *ask_path(struct connector *connector, void *object, H5I_type_t type,
                      hid_t transfer_list)
{
    size_t length = 0;
    char *path = calloc(1, TRACE_MAX_TEXT);
    H5VL_loc_params_t location = itself(type);
    H5VL_object_get_args_t question = {H5VL_OBJECT_GET_NAME,
                                       {.get_name = {TRACE_MAX_TEXT, path, &length}}};
    if (path && connector->under.object_cls.get &&
        answered(connector, connector->under.object_cls.get(object, &location, &question,
                                                            transfer_list, NULL)) &&
        *path)
        return path;
    free(path);
    return NULL;
}

static bool ask_file_name(struct connector *connector, void *object, H5I_type_t type,
                          hid_t transfer_list, char name[PATH_MAX])
{
    size_t length = 0;
    H5VL_file_get_args_t question = {H5VL_FILE_GET_NAME,
                                     {.get_name = {type, PATH_MAX, name, &length}}};
    return connector->under.file_cls.get &&
           answered(connector,
                    connector->under.file_cls.get(object, &question, transfer_list, NULL));
}

/* Stands in for the file numbers and tokens that a connector does not give. Never 0. */
static int64_t number_for(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    return (int64_t)(hash >> 2 | (uint64_t)1 << 61);
}

/* Through the underlying connector's callbacks. Sets *path to what the caller must free. */
static bool identify_publicly(struct connector *connector, void *object, H5I_type_t type,
                              hid_t transfer_list, struct hdf5_identity *identity, char **path)
{
    H5O_info2_t info;
    H5VL_loc_params_t location = itself(type);
    if (path)
        *path = ask_path(connector, object, type, transfer_list);
    identity->path = path ? *path : NULL;

    object_info(connector, object, &location, transfer_list, &info);
    identity->token = hdf5_token_number(&info.token);
    if (!identity->token && identity->path)
        identity->token = number_for(identity->path);
    identity->file_number = info.fileno;

    char name[PATH_MAX];
    if (!identity->file_number && ask_file_name(connector, object, type, transfer_list, name))
        identity->file_number = number_for(name);
    return identity->file_number != 0;
}

static void warn_of_no_offsets(const struct connector *connector)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    if (hdf5->has_internals)
        dayu_record_fault(DAYU_FAULT_NO_OFFSETS,
                          "a file's I/O passes no HDF5 driver that DaYu can watch; its operations "
                          "are recorded without offsets");
    else
        dayu_record_fault(DAYU_FAULT_NO_OFFSETS,
                          "the internals of HDF5 %u.%u.%u are unknown or switched off; operations "
                          "are recorded without offsets",
                          hdf5->major, hdf5->minor, hdf5->release);
}

/* For a file that the driver hook did not see. */
static struct open_file *stand_in(struct connector *connector, unsigned long number,
                                  const char *path, unsigned flags)
{
    struct open_file *file = file_new(path, flags);
    if (!file)
        return NULL;
    warn_of_no_offsets(connector);
    hook_pin_path(file);
    file_set_number(connector->files, file, number);
    return file;
}

static const char *below_mount_point(const struct open_file *file, const char *path)
{
    size_t length = file->mount_point ? strlen(file->mount_point) : 0;
    if (!length || strncmp(path, file->mount_point, length) != 0)
        return path;
    return path[length] == '/' || !path[length] ? path + length : path;
}

struct opening {
    const char *path; /* NULL: ask the object */
    unsigned flags;
};

static bool find(struct connector *connector, void *object, H5I_type_t type, hid_t transfer_list,
                 enum place_detail wanted, struct opening opening, struct place *place)
{
    struct hdf5_identity identity;
    char name[PATH_MAX], *asked_path = NULL;
    *place = (struct place){0};
    if (connector->identifies_privately) {
        if (!hdf5_identify(connector->hdf5, object, type, &identity))
            return answered(connector, -1);
    } else if (!identify_publicly(connector, object, type, transfer_list, &identity,
                                  wanted == PLACE_NO_PATH ? NULL : &asked_path)) {
        dayu_record_fault(DAYU_FAULT_LOSSY, "the connector %s does not tell an object's file",
                          connector->under.name);
        goto done;
    }

    place->token = identity.token;
    place->file = file_hold(file_find(connector->files, identity.file_number));
    if (!place->file && !opening.path &&
        ask_file_name(connector, object, type, transfer_list, name))
        opening.path = name;
    if (!place->file && opening.path)
        place->file = stand_in(connector, identity.file_number, opening.path, opening.flags);
    if (!place->file)
        goto done;

    file_id(connector->files, place->file);
    place->file->observed = true;
    if (identity.path && wanted == PLACE_PATH)
        place->path = path_join("", below_mount_point(place->file, identity.path));
    else if (identity.path && wanted == PLACE_MOUNTED_PATH)
        place->path = path_join("", identity.path);
done:
    free(asked_path);
    return place->file != NULL;
}

bool place_of(struct connector *connector, void *object, H5I_type_t type, hid_t transfer_list,
              enum place_detail wanted, struct place *place)
{
    return find(connector, object, type, transfer_list, wanted, (struct opening){0}, place);
}

bool place_of_file(struct connector *connector, void *file, const char *path, unsigned flags,
                   hid_t transfer_list, struct place *place)
{
    struct opening opening = {path, flags};
    return find(connector, file, H5I_FILE, transfer_list, PLACE_NO_PATH, opening, place);
}

bool place_of_group(struct connector *connector, void *object, H5I_type_t type, const char *name,
                    hid_t transfer_list, enum place_detail wanted, struct place *place)
{
    *place = (struct place){0};
    if (!connector->under.object_cls.open)
        return false;
    H5I_type_t opened_type;
    H5VL_loc_params_t location = by_name(type, name);
    void *group =
        connector->under.object_cls.open(object, &location, &opened_type, transfer_list, NULL);
    if (!group)
        return answered(connector, -1);
    bool found = place_of(connector, group, opened_type, transfer_list, wanted, place);
    object_close(connector, group, opened_type, transfer_list);
    return found;
}

bool place_of_link(struct connector *connector, void *object, H5I_type_t type, const char *name,
                   hid_t transfer_list, struct place *place)
{
    size_t split = strlen(name);
    while (split && name[split - 1] == '/')
        split--;
    while (split && name[split - 1] != '/')
        split--;

    *place = (struct place){0};
    char *group = split ? strndup(name, split) : NULL;
    if (group)
        place_of_group(connector, object, type, group, transfer_list, PLACE_PATH, place);
    else if (!split)
        place_of(connector, object, type, transfer_list, PLACE_PATH, place);
    free(group);

    char *group_path = place->path;
    place->path = path_join(group_path, name + split);
    place->token = 0;
    free(group_path);
    return place->file != NULL;
}

void place_release(struct connector *connector, struct place *place)
{
    file_release(connector->files, place->file);
    free(place->path);
    *place = (struct place){0};
}
