#include "sharing.h"

#include <dlfcn.h>
#include <endian.h>
#include <string.h>

#define BIND(name) (sharing->name = (__typeof__(sharing->name))hdf5_function(hdf5, #name))

bool hdf5_bind_sharing(const struct hdf5 *hdf5, struct hdf5_sharing *sharing)
{
    bool bound = hdf5->has_internals && BIND(H5FO_delete) && BIND(H5FO_insert) &&
                 BIND(H5FO_opened) && BIND(H5F_get_evict_on_close) && BIND(H5F_get_nrefs) &&
                 BIND(H5I_object_verify) && BIND(H5T_is_relocatable);
    (void)dlerror();
    return bound;
}

bool hdf5_has_filter_callback(const struct hdf5 *hdf5, hid_t transfer_list)
{
    struct {
        H5Z_filter_func_t function;
        void *data;
    } callback = {0};
    return hdf5->H5Pget(transfer_list, "filter_cb", &callback) < 0 || callback.function;
}

/* An opening shares what the file's list of open objects has at its address, and the last close
 * takes that off the list. Puts `shared` there, or nothing, and returns what was there. */
static void *exchange(const struct hdf5_sharing *sharing, void *file, int64_t token, void *shared)
{
    void *listed = sharing->H5FO_opened(file, (haddr_t)token);
    if (listed)
        sharing->H5FO_delete(file, (haddr_t)token);
    if (shared)
        sharing->H5FO_insert(file, (haddr_t)token, shared, false);
    return listed;
}

struct hdf5_twin hdf5_open_twin(const struct hdf5_sharing *sharing, const H5VL_class_t *native,
                                void *file, int64_t token, hid_t access_list, hid_t transfer_list)
{
    H5O_token_t address = {0};
    memcpy(&address, &(uint64_t){htole64((uint64_t)token)}, sizeof(uint64_t));
    H5VL_loc_params_t by_token = {
        .obj_type = H5I_FILE, .type = H5VL_OBJECT_BY_TOKEN, .loc_data.loc_by_token = {&address}};
    H5VL_loc_params_t itself = {.obj_type = H5I_DATASET, .type = H5VL_OBJECT_BY_SELF};
    H5I_type_t type;

    /* An opening by token takes no access list, so it only serves to open the twin from. */
    struct hdf5_twin first = {0}, twin = {0};
    void *programs = exchange(sharing, file, token, NULL);
    first.object = native->object_cls.open(file, &by_token, &type, transfer_list, NULL);
    first.shared = exchange(sharing, file, token, NULL);
    if (first.object)
        twin.object =
            native->dataset_cls.open(first.object, &itself, ".", access_list, transfer_list, NULL);
    twin.shared = exchange(sharing, file, token, programs);
    if (first.object)
        hdf5_close_twin(sharing, native, file, token, first);
    return twin;
}

void hdf5_close_twin(const struct hdf5_sharing *sharing, const H5VL_class_t *native, void *file,
                     int64_t token, struct hdf5_twin twin)
{
    void *programs = exchange(sharing, file, token, twin.shared);
    native->dataset_cls.close(twin.object, H5P_DEFAULT, NULL);
    exchange(sharing, file, token, programs);
}
