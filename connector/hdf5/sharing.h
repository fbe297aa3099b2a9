/* How HDF5 shares an open file or dataset between its openings: the private parts that only tuning
 * needs. docs/hdf5-internals.md lists them. */
#ifndef DAYU_HDF5_SHARING_H
#define DAYU_HDF5_SHARING_H

#include "internals.h"

struct hdf5_sharing {
    herr_t (*H5FO_delete)(void *file, haddr_t address);
    herr_t (*H5FO_insert)(const void *file, haddr_t address, void *shared, bool deleted);
    void *(*H5FO_opened)(const void *file, haddr_t address);
    bool (*H5F_get_evict_on_close)(const void *file);
    unsigned (*H5F_get_nrefs)(const void *file);
    void *(*H5I_object_verify)(hid_t id, H5I_type_t type);
    htri_t (*H5T_is_relocatable)(const void *type);
};

/* Returns whether this release has them all. */
bool hdf5_bind_sharing(const struct hdf5 *hdf5, struct hdf5_sharing *sharing);

/* Whether H5Pset_filter_callback was called on the list. */
bool hdf5_has_filter_callback(const struct hdf5 *hdf5, hid_t transfer_list);

/* An opening of a dataset that shares nothing with the others, and so has its own chunk cache. */
struct hdf5_twin {
    void *object; /* the native connector's; NULL: there is none */
    void *shared;
};

/* Opens the dataset at `token` in `file`, which is read-only, with `access_list`. */
struct hdf5_twin hdf5_open_twin(const struct hdf5_sharing *sharing, const H5VL_class_t *native,
                                void *file, int64_t token, hid_t access_list, hid_t transfer_list);

/* Makes no public call. */
void hdf5_close_twin(const struct hdf5_sharing *sharing, const H5VL_class_t *native, void *file,
                     int64_t token, struct hdf5_twin twin);

#endif
