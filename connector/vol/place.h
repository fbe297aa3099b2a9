/* Where an object really is: past external links and mounts. */
#ifndef DAYU_VOL_PLACE_H
#define DAYU_VOL_PLACE_H

#include "connector.h"

struct place {
    struct open_file *file; /* held */
    int64_t token;
    char *path; /* absolute within `file`; NULL if unknown or not asked for */
};

/* What a caller may pass as `wanted`. */
enum place_detail {
    PLACE_NO_PATH,
    PLACE_PATH,
    PLACE_MOUNTED_PATH /* as seen from the topmost file */
};

static inline H5VL_loc_params_t itself(H5I_type_t type)
{
    return (H5VL_loc_params_t){.obj_type = type, .type = H5VL_OBJECT_BY_SELF};
}

static inline H5VL_loc_params_t by_name(H5I_type_t type, const char *name)
{
    return (H5VL_loc_params_t){
        .obj_type = type, .type = H5VL_OBJECT_BY_NAME, .loc_data.loc_by_name = {name, H5P_DEFAULT}};
}

/* A file stands for its root group, and an attribute for its owner. On success, release `place`. */
bool place_of(struct connector *connector, void *object, H5I_type_t type, hid_t transfer_list,
              enum place_detail wanted, struct place *place);

/* The group that `name` leads to from `object`. */
bool place_of_group(struct connector *connector, void *object, H5I_type_t type, const char *name,
                    hid_t transfer_list, enum place_detail wanted, struct place *place);

/* The link `name`, which need not exist: the file of its group, its path, and no token. */
bool place_of_link(struct connector *connector, void *object, H5I_type_t type, const char *name,
                   hid_t transfer_list, struct place *place);

/* As place_of, for a file that was just opened by `path` with `flags`. */
bool place_of_file(struct connector *connector, void *file, const char *path, unsigned flags,
                   hid_t transfer_list, struct place *place);

void place_release(struct connector *connector, struct place *place);

/* `name` below `group`, without "." and doubled slashes. NULL if a relative name has no group. */
char *path_join(const char *group, const char *name);

bool object_info(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                 hid_t transfer_list, H5O_info2_t *info);
bool object_visit(struct connector *connector, void *object, const H5VL_loc_params_t *location,
                  hid_t transfer_list, H5O_iterate2_t visit, void *data);
void object_close(struct connector *connector, void *object, H5I_type_t type, hid_t transfer_list);

#endif
